/// A page is a report as totals and ranked lists, so that it can be cut to any length.
#pragma once

#include "report/first_few.hpp"
#include "report/text_table.hpp"

#include <cstdint>

namespace warpbench {

/// The most lines that a report takes unless the user asks for all of it.
constexpr std::size_t screen_lines = 50;

bool fits_a_screen(std::string_view text);

struct PageItem {
    std::string text;
    std::vector<std::string> details{};
};

/// A table or a list, with what matters most at its top.
struct PageSection {
    enum class Rank : std::uint8_t {
        main,
        minor,       ///< It gives way when there is no room.
        on_request,  ///< Only the whole report has it.
    };

    std::string title;
    Rank rank = Rank::main;
    TextRow columns{};
    std::size_t left_columns = 1;
    TextRows rows{};
    std::vector<PageItem> items{};

    std::size_t size() const { return rows.size() + items.size(); }
};

struct Page {
    std::string title;
    std::vector<std::string> totals{};
    std::vector<PageSection> sections{};
    std::string hint{};  ///< It ends a brief page, and says how to get the rest.
};

/// A brief page fits a screen.
std::string page_text(const Page& page, PageLength length);
/// A brief page fits a comment on a pull request.
std::string page_markdown(const Page& page, PageLength length);

}  // namespace warpbench
