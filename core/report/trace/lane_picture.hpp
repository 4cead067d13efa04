#pragma once

#include "model/trace.hpp"

/// Where the lanes of one request fall among the sectors or the banks, as a grid that is ready to be painted.
namespace warpbench {

struct LanePicture {
    /// What some lanes use, in cells. A cell is one word, and rows count from the bottom.
    struct Piece {
        int column = 0;
        int row = 0;
        int columns = 1;
        int rows = 1;
        LaneMask lanes = 0;
        double filled = 1;         ///< the share of the cells' bytes that the lanes use
        bool is_conflict = false;  ///< It waits for another word of its bank.
    };

    /// A label for the columns or the rows from `first` to `last`.
    struct Span {
        int first = 0;
        int last = 0;
        std::string text;
    };

    int columns = 0;  ///< A column is a sector that is touched, or a bank.
    int rows = 0;     ///< A row is a word of a sector, or a pass.
    std::vector<Piece> pieces{};
    std::vector<int> breaks{};   ///< the columns before which sectors are left out
    std::vector<Span> gaps{};    ///< the sizes of those breaks
    std::vector<Span> groups{};  ///< the rows of each group of lanes, if the banks serve the warp in several
    /// Says in words what the tallest stack of a bank holds. Its text is empty where there is no conflict.
    Span tallest{};
    std::string legend{};
};

LanePicture lane_picture(const AccessSample& sample);

/// "5", "0–3", or "0+" for lanes that are not in one run.
std::string lanes_label(LaneMask lanes);
/// "5", or "0+" for several lanes.
std::string first_lane_label(LaneMask lanes);
/// "warp 3 of block (0, 1)".
std::string sampled_warp_text(const AccessSample& sample, const Launch& launch);

}  // namespace warpbench
