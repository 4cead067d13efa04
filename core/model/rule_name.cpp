#include "model/rule_name.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {

Result<FindingId> rule_named(std::string_view typed) {
    const std::string name = replace_all(replace_all(to_lower(trim(typed)), "_", "-"), " ", "-");
    for (std::size_t id = 0; id < finding_names.size(); ++id) {
        if (finding_names.at(id) == name) return static_cast<FindingId>(id);
    }
    // Names that contain the typed text are preferred. By edit distance alone, "division" could be nearer to some
    // unrelated short name than to "int-division".
    std::vector<std::string_view> candidates;
    std::ranges::copy_if(finding_names, std::back_inserter(candidates),
                         [&name](std::string_view known) { return contains(known, name); });
    if (candidates.empty()) candidates.assign(finding_names.begin(), finding_names.end());
    return fail(ErrorKind::bad_input, "unknown rule '{}'; the nearest known rule is '{}'", trim(typed),
                nearest(name, candidates));
}

}  // namespace warpbench
