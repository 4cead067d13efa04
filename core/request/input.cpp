#include "request/input.hpp"

#include "project/import_config.hpp"

namespace warpbench {

Result<Input> look_up(Snapshot snapshot, Project project, const ToolkitSet& toolkits, const std::stop_token& stop) {
    Input input{std::move(snapshot), std::move(project)};
    input.project.imported = {};
    switch (input.snapshot.kind()) {
        case InputKind::cuda_source: {
            WB_TRY(imported, import_config(input.project, input.snapshot.path, toolkits, stop));
            input.project.imported = std::move(imported);
            break;
        }
        case InputKind::ptx:
            break;
        case InputKind::compiled_file: {
            WB_TRY(file, list_compiled_file(input.snapshot.path));
            input.compiled = std::make_shared<const CompiledFile>(std::move(file));
            break;
        }
    }
    return input;
}

}  // namespace warpbench
