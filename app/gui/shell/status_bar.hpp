#pragma once

#include <QStatusBar>

namespace warpbench::gui {

class CodeEditor;
class LiveBuild;
class LiveClangd;
class Machine;
class SourceFile;

/// Shows the file, the cursor, the tools behind the shown build, and the GPU.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(const SourceFile& source, const Machine& machine, const LiveBuild& builds, const LiveClangd& clangd,
              const CodeEditor& editor);
};

}  // namespace warpbench::gui
