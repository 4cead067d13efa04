#pragma once

#include "console.hpp"
#include "report/digest/digest.hpp"
#include "report/digest/page.hpp"

namespace warpbench::cli {

/// The forms in which `build`, `compare` and `check` give their report.
struct ReportOptions {
    bool all = false;
    bool markdown = false;
    std::string sarif;  ///< the file to write, or empty

    PageLength length() const { return all ? PageLength::whole : PageLength::brief; }
    /// Fails before any slow work if the SARIF file could not be written, or would replace another kind of file.
    Result<> check_sarif_file() const;
    /// Writes that file, if one is asked for.
    Result<> write_sarif(const Digest& digest, CommandReport& report) const;

    /// Whether this text may be printed in full. If not, the caller prints the brief page in its place.
    bool allows(std::string_view text) const { return all || fits_a_screen(text); }
    void print(const Page& page, CommandReport& report, const Console& console) const;
};

}  // namespace warpbench::cli
