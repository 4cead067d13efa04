#include "report_options.hpp"

#include "report/digest/sarif.hpp"

namespace warpbench::cli {

Result<> ReportOptions::check_sarif_file() const {
    if (sarif.empty()) return {};
    const fs::path path = absolute_path(sarif);
    if (!is_folder(path.parent_path()) || is_folder(path))
        return fail(ErrorKind::bad_input, "--sarif needs the name of a file in an existing folder, not {}", sarif);
    const std::string start = read_start_of_file(path, 4096).value_or("");
    const bool is_sarif = trim(start).starts_with('{') && contains(start, "sarif-");
    if (start.empty() || is_sarif || path.extension() == ".sarif") return {};
    return fail(ErrorKind::bad_input, "--sarif would overwrite {}, which is not a SARIF file", sarif);
}

Result<> ReportOptions::write_sarif(const Digest& digest, CommandReport& report) const {
    if (sarif.empty()) return {};
    WB_CHECK(write_file(sarif, sarif_text(digest)));
    report.written.push_back(absolute_path(sarif));
    return {};
}

void ReportOptions::print(const Page& page, CommandReport& report, const Console& console) const {
    if (markdown) {
        report.emitted = page_markdown(page, length());
        console.print(*report.emitted);
    } else if (!console.is_json()) {
        console.print(page_text(page, length()));
    }
}

}  // namespace warpbench::cli
