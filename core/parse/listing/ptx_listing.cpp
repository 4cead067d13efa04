#include "parse/listing/ptx_listing.hpp"

#include "parse/listing/listing_builder.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// File number, line and column.
using PtxLocation = std::array<int, 3>;

PtxLocation consume_location(std::string_view& text) {
    PtxLocation location{};
    for (int& number : location) {
        consume_while(text, is_space);
        number = parse_number<int>(consume_while(text, is_digit)).value_or(0);
    }
    return location;
}

bool consume_directive(std::string_view& text, std::string_view name) {
    return text.size() > name.size() && is_space(text[name.size()]) && consume(text, name);
}

/// The name that a `.entry` or `.func` header declares; empty while the header has not got that far.
std::string_view declared_name(std::string_view header) {
    header = trim(contains(header, ".entry") ? after(header, ".entry") : after(header, ".func"));
    if (header.starts_with(".attribute")) header = trim(after(header, "))"));
    if (header.starts_with('(')) header = trim(after(header, ")"));
    return consume_while(header, [](char c) { return is_word_char(c) || c == '$' || c == '%'; });
}

/// The line with single spaces between its words.
class PtxReader {
public:
    Listing read(std::string_view ptx) {
        const auto lines = split_lines(ptx);
        // A compiled file has several modules, each with a file table of its own, which usually follows its code.
        const auto starts_module = [](std::string_view line) { return line.starts_with(".version"); };
        for (auto begin = lines.begin(); begin != lines.end();) {
            const std::span module(begin, std::find_if(std::next(begin), lines.end(), starts_module));
            files_.clear();
            for (const auto line : module) read_file_directive(trim(line));
            for (const auto line : module) {
                ++line_number_;
                read_line(trim(line));
            }
            begin += std::ssize(module);
        }
        return std::move(builder_.listing);
    }

private:
    void read_file_directive(std::string_view line) {
        if (!consume_directive(line, ".file")) return;
        const int number = consume_location(line)[0];
        if (const auto path = consume_string_literal(line)) files_[number] = builder_.file(*path);
    }

    void read_line(std::string_view line) {
        const std::string code = without_comments(line);
        if (!in_function_) {
            if (!code.starts_with('.') || !(contains(code, ".entry") || contains(code, ".func"))) return;
            begin_function();
        }
        if (std::string_view rest = code; consume_directive(rest, ".loc")) {
            read_location(rest);
            return;
        }
        if (line.empty()) return;
        if (depth_ == 0) header_.append(code).append(" ");
        add_row(line, code);
        depth_ += std::ranges::count(code, '{') - std::ranges::count(code, '}');
        if (depth_ > 0) return;
        // A header that ends in ';' was only a declaration.
        if (contains(code, "}")) builder_.listing.sections.push_back({std::string(declared_name(header_)), rows_});
        in_function_ = !contains(code, "}") && !code.ends_with(';');
    }

    std::string without_comments(std::string_view line) {
        std::string code;
        while (!line.empty()) {
            if (in_comment_) {
                in_comment_ = !contains(line, "*/");
                line = after(line, "*/");
            } else {
                const auto plain = before(line, "//");
                in_comment_ = contains(plain, "/*");
                code += before(plain, "/*");
                line = in_comment_ ? after(line, "/*") : "";
            }
        }
        return std::string(trim(code));
    }

    void begin_function() {
        in_function_ = true;
        depth_ = 0;
        origin_ = 0;
        header_.clear();
        rows_.clear();
        chains_.clear();
    }

    void add_row(std::string_view line, std::string_view code) {
        const bool is_statement = depth_ > 0 && !code.empty() && code.front() != '.' && code != "{" && code != "}";
        auto kind = ListingRow::Kind::directive;
        if (is_statement) kind = code.ends_with(':') ? ListingRow::Kind::label : ListingRow::Kind::instruction;
        const bool is_heading = depth_ == 0 && !code.starts_with(".param");
        const bool ends_body = depth_ == 1 && code == "}";
        const bool at_margin = kind == ListingRow::Kind::label || is_heading || ends_body;
        const std::uint32_t origin = kind == ListingRow::Kind::instruction ? origin_ : 0;
        rows_.push_back({kind, (at_margin ? "" : "    ") + with_single_spaces(line), origin, line_number_});
    }

    /// `inlined_at` names only the next level out. The rest of the chain is that of the latest `.loc` for that place.
    void read_location(std::string_view text) {
        const PtxLocation here = consume_location(text);
        Origin chain;
        const auto append = [&](const PtxLocation& location) {
            const auto file = files_.find(location[0]);
            if (file != files_.end() && location[1] != 0) chain.push_back({file->second, location[1]});
        };
        append(here);
        text = after(text, "inlined_at");
        if (!text.empty()) {
            const PtxLocation caller = consume_location(text);
            if (const auto known = chains_.find(caller); known != chains_.end()) {
                chain.insert(chain.end(), known->second.begin(), known->second.end());
            } else {
                append(caller);
            }
        }
        // The length is limited, because a place that is inlined at itself would grow its chain with every directive.
        constexpr std::size_t longest_chain = 256;
        if (chain.size() > longest_chain) chain.erase(chain.begin() + (longest_chain / 2));
        origin_ = builder_.origin(chain);
        chains_[here] = std::move(chain);
    }

    ListingBuilder builder_{ListingLanguage::ptx};
    std::map<int, std::uint32_t> files_;
    std::map<PtxLocation, Origin> chains_;
    std::vector<ListingRow> rows_;
    std::string header_;
    std::ptrdiff_t depth_ = 0;
    std::uint32_t origin_ = 0;
    std::uint32_t line_number_ = 0;
    bool in_function_ = false;
    bool in_comment_ = false;
};

}  // namespace

Listing parse_ptx_listing(std::string_view ptx) {
    return PtxReader().read(ptx);
}

std::string ptx_of_function(std::string_view ptx, std::string_view name) {
    const Listing listing = parse_ptx_listing(ptx);
    const auto section = std::ranges::find(listing.sections, name, &ListingSection::name);
    if (section == listing.sections.end()) return {};
    const auto lines = split_lines(ptx);
    std::string text;
    for (auto line = section->rows.front().address; line <= section->rows.back().address; ++line) {
        text.append(lines[line - 1]).append("\n");
    }
    return text;
}

}  // namespace warpbench
