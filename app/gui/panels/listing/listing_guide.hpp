#pragma once

#include "panels/listing/listing_view.hpp"

namespace warpbench::gui {

/// Navigates in a listing. It follows branches and waits, goes to the peaks of live registers, and remembers the way
/// back. It also lights the uses of a register that is clicked.
class ListingGuide : public QObject {
    Q_OBJECT

public:
    explicit ListingGuide(ListingView& view);

    /// Goes to a row and remembers the way back.
    void jumpTo(int row);
    void followBranch();
    void followWait();
    void goBack() { retrace(back_, forward_); }
    void goForward() { retrace(forward_, back_); }
    bool canGoBack() const { return !back_.empty(); }
    bool canGoForward() const { return !forward_.empty(); }

    enum class Direction : std::uint8_t { next, previous };
    /// Goes to the highest peak, or to the next or previous one if the current row is a peak. It does nothing until the
    /// live registers are known.
    void goToPeak(Direction direction);

    /// Returns text such as "R4: 3 writes, 7 reads". It is empty when no register is lit.
    QString litRegisterText() const;

signals:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Spot {
        int row = 0;
        int scroll = 0;
    };

    /// Returns the row that a click on a part of `row` leads to, if it leads anywhere.
    std::optional<int> destinationOf(int row, const ListingHit& hit) const;
    void lightRegister(std::string name);
    void retrace(std::vector<Spot>& from, std::vector<Spot>& to);
    Spot here() const;

    ListingView& view_;

    std::vector<Spot> back_;
    std::vector<Spot> forward_;
    std::string register_;
};

}  // namespace warpbench::gui
