#include "parse/binary/compiled_parts.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

#include <set>

namespace warpbench {

bool is_compiled_code(std::string_view start) {
    return start.starts_with("\177ELF") || start.starts_with("!<arch>\n") || start.starts_with("\x50\xED\x55\xBA");
}

std::vector<CompiledPart> parse_part_list(std::string_view listing) {
    std::vector<CompiledPart> parts;
    std::set<std::pair<std::string, Target>> labels;
    std::string_view member;
    for (auto line : split_lines(listing)) {
        if (consume(line, "member ") && line.ends_with(':')) {
            line.remove_suffix(1);
            member = line.substr(line.rfind(':') + 1);
            continue;
        }
        const bool is_ptx = consume(line, "PTX file");
        if (!is_ptx && !consume(line, "ELF file")) continue;
        const auto name = trim(after(line, ":"));
        const auto suffix = name.rfind(".sm_");
        if (suffix == std::string_view::npos || contains(name, "/")) continue;
        const auto target = Target::parse(before(name.substr(suffix + 1), "."));
        if (!target) continue;
        std::string label = printable(member);
        const std::string numbered = "module " + printable(trim(before(line, ":")));
        if (label.empty()) {
            label = numbered;
        } else if (!is_ptx) {
            // A member of an archive can hold several cubins for one target. All but the first get their number.
            const bool is_first = labels.emplace(label, *target).second;
            if (!is_first) label += ", " + numbered;
        }
        parts.push_back({std::string(name), std::move(label), *target, is_ptx});
    }
    return parts;
}

}  // namespace warpbench
