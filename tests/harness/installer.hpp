#pragma once

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

namespace warpbench::test {

/// A sandbox whose only toolkit has no disassembler, with a stand-in for micromamba that supplies the real ones.
class InstallerSandbox : public Sandbox {
protected:
    enum class Installer : std::uint8_t { works, fails, hangs };

    InstallerSandbox() {
        set_variable("WARPBENCH_TOOLKITS", link_toolkit(toolkit(), root / "bare"));
        // The environment must not change later, when a window's threads may be reading it.
        set_variable("PATH", (work / "installer").string() + ':' + outside.at("PATH"));
    }

    void use_installer(Installer behaviour) const {
        const char* ending = behaviour == Installer::works
                                 ? ""
                                 : (behaviour == Installer::hangs ? "sleep 300" : "echo no such package >&2; exit 1");
        write_script("installer/micromamba", fmt::format("echo \"$@\" > '{}/arguments'\nmkdir -p \"$4/bin\"\nln -s "
                                                         "'{}' '{}' \"$4/bin\"\necho Linking cuda-nvdisasm\n{}",
                                                         work.string(), toolkit().nvdisasm->path.string(),
                                                         toolkit().cuobjdump->path.string(), ending));
    }
};

}  // namespace warpbench::test
