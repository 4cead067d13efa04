#pragma once

#include "program/source_match.hpp"

namespace warpbench {

/// Looks for the source of a captured kernel: in its line table, and then among the sources of the projects around the
/// program and `near`. It builds what it finds, and runs nothing that the user has not trusted.
std::optional<SourceMatch> find_captured_source(const fs::path& capture, const fs::path& near,
                                                const std::shared_ptr<const MachineSetup>& machine,
                                                const std::stop_token& stop = {});

}  // namespace warpbench
