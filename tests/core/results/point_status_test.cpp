#include "results/results_file.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

#include <array>

namespace warpbench::test {
namespace {

SweepResults results_with_status(PointStatus status, ErrorKind failure = ErrorKind::tool_failure) {
    const SweepPoint point{.at = {{axis::toolkit, "13.0"}, {axis::target, "sm_90"}},
                           .status = status,
                           .failure = failure,
                           .reason = "the reason"};
    SweepResults results{.source = "gemv.cu", .is_complete = true};
    results.points.push_back(point);
    return results;
}

std::string status_field(std::string_view name) {
    return fmt::format(R"("status": "{}")", name);
}

void expect_stored_as(const SweepResults& results, std::string_view name) {
    SCOPED_TRACE(std::string(name));
    const std::string text = results_json(results);
    EXPECT_TRUE(contains(text, status_field(name))) << text;
    const auto read = parse_results(text, "gemv.results.json");
    ASSERT_TRUE(read) << read.error().message;
    EXPECT_TRUE(*read == results) << results_json(*read);
}

TEST(PointStatuses, EachKeepsItsNameInAResultsFile) {
    expect_stored_as(results_with_status(PointStatus::ok), "ok");
    expect_stored_as(results_with_status(PointStatus::unsupported), "unsupported");
    expect_stored_as(results_with_status(PointStatus::cannot_run), "cannot_run");
    expect_stored_as(results_with_status(PointStatus::does_not_fit), "does_not_fit");
    expect_stored_as(results_with_status(PointStatus::hazard), "hazard");
}

TEST(PointStatuses, EachKindOfFailureKeepsItsNameInAResultsFile) {
    // These names are in users' files, so they are spelt out here, in the order of the kinds' numbers.
    constexpr auto names = std::to_array<std::string_view>({"bad_input",
                                                            "untrusted",
                                                            "compile_error",
                                                            "compile_limit",
                                                            "kernel_fault",
                                                            "kernel_timeout",
                                                            "wrong_output",
                                                            "missing_toolkit",
                                                            "missing_disassembler",
                                                            "missing_installer",
                                                            "missing_gpu",
                                                            "connection_failed",
                                                            "tool_failure",
                                                            "cancelled",
                                                            "missing_profiler",
                                                            "counters_denied",
                                                            "counters_unsupported",
                                                            "check_failed",
                                                            "code_differs",
                                                            "missing_cupti",
                                                            "program_failed",
                                                            "launch_refused",
                                                            "capture_too_large"});
    std::size_t number = 0;
    for (; !to_string(static_cast<ErrorKind>(number)).empty(); ++number) {
        const auto kind = static_cast<ErrorKind>(number);
        ASSERT_LT(number, names.size()) << "add " << to_string(kind) << " to the names above";
        expect_stored_as(results_with_status(PointStatus::failed, kind), names.at(number));
    }
    EXPECT_EQ(number, names.size());
}

TEST(PointStatuses, AWordOfALaterReleaseOpensAsAFailureAndStaysInTheReason) {
    const std::string text =
        replace_all(results_json(results_with_status(PointStatus::ok)), status_field("ok"), status_field("overheated"));
    const auto read = parse_results(text, "gemv.results.json");
    ASSERT_TRUE(read) << read.error().message;
    ASSERT_EQ(read->points.size(), 1U);
    EXPECT_TRUE(read->points.front().failed_with(ErrorKind::tool_failure));
    EXPECT_EQ(read->points.front().reason, "overheated: the reason");
}

}  // namespace
}  // namespace warpbench::test
