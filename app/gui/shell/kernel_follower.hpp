#pragma once

#include <QObject>

namespace warpbench::gui {

class Document;
class EditorPane;

/// Chooses the kernel that the editor's cursor is in, unless the choice is locked. A kernel that the user chooses in
/// another way stays until the cursor moves.
class KernelFollower : public QObject {
public:
    KernelFollower(Document& document, const EditorPane& pane);

private:
    void follow();

    Document& document_;
    /// The cursor has moved since a kernel was last chosen in another way. While this is set, the choice follows the
    /// cursor after each build too.
    bool cursorLeads_ = false;
    int followedLine_ = 0;
};

}  // namespace warpbench::gui
