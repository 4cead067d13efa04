#pragma once

#include "document/navigator.hpp"
#include "files/recovery_keeper.hpp"
#include "live/live_clangd.hpp"
#include "live/live_findings.hpp"
#include "live/live_occupancy.hpp"
#include "live/live_pressure.hpp"
#include "live/live_program.hpp"
#include "live/live_project.hpp"
#include "live/live_sweep.hpp"
#include "live/live_trace.hpp"
#include "live/time_history.hpp"

namespace warpbench::gui {

/// Creates and owns everything that a window shows. Each object is given only objects that stand above it, so nothing
/// points back, and an object hears of a change only after those that it depends on. Panels get the objects that they
/// show, and never the document.
class Document {
public:
    explicit Document(Command runner) : machine(std::move(runner)) {
        QObject::connect(&timing, &LiveTiming::launchNeeded, &requests, &Requests::launchFormRequested);
        QObject::connect(&profile, &LiveProfile::launchNeeded, &requests, &Requests::launchFormRequested);
    }
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    /// The GPU's thread posts to the results below, so it must end before they are destroyed.
    ~Document() { machine.shutDownGpu(); }

    // The inputs.
    Machine machine;
    Requests requests;
    SourceFile source;
    RecoveryKeeper recovery{source};
    ProjectChoice projectChoice{source};
    FileContext context{source, machine, projectChoice};
    ConfigChoice config{source, machine, context};
    KernelChoice kernelChoice;
    LaunchChoice launch{source};
    Navigator navigator{source, config, requests};

    // The results.
    LiveBuild builds{source, config, machine};
    LiveClangd clangd{source, config, machine, builds};
    LiveKernel kernel{source, kernelChoice, builds};
    BuildHistory history{builds};
    LiveInspection inspections{builds, kernel};
    LiveProvisional provisional{config, machine, launch, builds, kernel, history, inspections};
    LivePressure pressure{kernel, inspections};
    LiveOccupancy occupancy{launch, builds, kernel, inspections};
    LiveTrace trace{launch, builds, kernel, inspections, provisional};
    LiveBaseline baseline{source, config, machine, builds, kernel, inspections, history};
    LiveComparison comparison{source, launch, kernel, inspections, baseline};
    LivePlan plan{source, launch, builds, kernel, baseline, comparison};
    LiveTiming timing{source, machine, builds, kernel, plan};
    TimeHistory times{builds, history, timing};
    LiveProfile profile{source, machine, builds, kernel, inspections, plan};
    LiveFindings findings{source, launch, inspections, provisional, trace, profile};
    LiveSweep sweep{source, config, launch, machine, builds, kernel};
    LiveProject project{projectChoice, config, machine};
    LiveProgram program{machine};
};

}  // namespace warpbench::gui
