#include "app/gui/window_driver.hpp"
#include "jobs/job_lane.hpp"

#include <atomic>
#include <latch>
#include <thread>

namespace warpbench::test {
namespace {

/// Blocks a job until it is told to stop.
void waitForStop(const std::stop_token& stop) {
    while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

class Lanes : public Window {
protected:
    void submit(const std::function<Result<std::string>(const std::stop_token&)>& work) {
        lane_.submit(work, [this](const Result<std::string>& result) {
            results_.push_back(result ? *result : error_of(result));
        });
    }
    void finish() {
        waitUntil([this] { return !lane_.isBusy(); });
    }

    std::vector<std::string> results_;
    std::latch started_{1};
    JobLane lane_;
};

TEST_F(Lanes, ANewerJobStopsTheRunningOneAndReplacesTheWaitingOne) {
    std::latch mayEnd(1);
    submit([&](const std::stop_token& stop) {
        started_.count_down();
        waitForStop(stop);
        mayEnd.wait();
        return "running";
    });
    started_.wait();
    submit([](const std::stop_token& /*stop*/) { return "waiting"; });
    submit([](const std::stop_token& /*stop*/) { return "newest"; });
    mayEnd.count_down();
    finish();
    EXPECT_THAT(results_, ElementsAre("newest"));
}

TEST_F(Lanes, ACancelledJobDeliversNothing) {
    submit([this](const std::stop_token& /*stop*/) {
        started_.count_down();
        return "cancelled";
    });
    started_.wait();
    lane_.cancel();
    EXPECT_FALSE(lane_.isBusy());
    submit([](const std::stop_token& /*stop*/) { return "next"; });
    finish();
    EXPECT_THAT(results_, ElementsAre("next"));
}

TEST_F(Lanes, AnExceptionArrivesAsAnErrorAndTheLaneGoesOn) {
    submit([](const std::stop_token& /*stop*/) -> std::string { throw std::out_of_range("no such row"); });
    finish();
    submit([](const std::stop_token& /*stop*/) { return "next"; });
    finish();
    EXPECT_THAT(results_, ElementsAre("tool_failure: internal error: no such row", "next"));
}

class GpuLeases : public Window {
protected:
    GpuLeases() {
        use_fake_gpu();
        launch();
        document().launch.setParameters("N=64");
    }
};

TEST_F(GpuLeases, ALaterUseTakesTheGpuAndARunWaitsForIt) {
    Machine& machine = document().machine;
    bool wasRevoked = false;
    const auto forProfile = machine.leaseGpu(GpuUse::profile, [&wasRevoked] { wasRevoked = true; });
    EXPECT_FALSE(machine.isGpuAvailableFor(GpuUse::timing));
    ASSERT_TRUE(machine.isGpuAvailableFor(GpuUse::sweep));
    auto forSweep = machine.leaseGpu(GpuUse::sweep, [] { ADD_FAILURE() << "the sweep lost the GPU"; });
    EXPECT_TRUE(wasRevoked);

    // A job of the sweep's goes there and back, so the run has had its turn to start.
    press("F5");
    bool isBack = false;
    forSweep->submit([](RunnerClient& runner, const std::stop_token& stop) { return runner.probe(stop); },
                     [&isBack](const Result<Gpu>& /*gpu*/) { isBack = true; });
    waitUntil([&isBack] { return isBack; });
    EXPECT_TRUE(document().timing.isRunning());
    EXPECT_EQ(fake_gpu_launches(), 0);

    forSweep = nullptr;
    settle();
    EXPECT_NE(document().timing.measurement(), nullptr);
}

TEST_F(GpuLeases, ClosingTheWindowEndsTheGpusThreadBeforeTheObjectsThatItPostsTo) {
    std::latch started(1);
    std::atomic<bool> hasEnded = false;
    const auto lease = document().machine.leaseGpu(GpuUse::timing, [] {});
    lease->submit(
        [&](RunnerClient& /*runner*/, const std::stop_token& stop) -> Result<> {
            started.count_down();
            waitForStop(stop);
            hasEnded = true;
            return {};
        },
        [](const Result<>& /*ended*/) { ADD_FAILURE() << "a result came after the window had gone"; });
    started.wait();

    std::vector<bool> hadEndedFirst;
    for (QObject* result : std::initializer_list<QObject*>{&document().timing, &document().profile, &document().sweep})
        QObject::connect(result, &QObject::destroyed, [&] { hadEndedFirst.push_back(hasEnded); });
    window.reset();
    EXPECT_THAT(hadEndedFirst, ElementsAre(true, true, true));
}

}  // namespace
}  // namespace warpbench::test
