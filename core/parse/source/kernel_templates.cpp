#include "parse/source/kernel_templates.hpp"

#include "parse/source/definitions.hpp"

namespace warpbench {

std::vector<KernelTemplate> find_kernel_templates(std::string_view preprocessed,
                                                  const std::function<bool(const std::string&)>& is_wanted) {
    std::vector<KernelTemplate> found;
    read_definitions(preprocessed, is_wanted, [&found](const Definition& definition) {
        const auto head = definition.head;
        if (!definition.is_template() || head[2].text == ">" || !definition.has_attribute("global")) return;
        const std::size_t name = definition.function_name_index();
        if (name == head.size()) return;

        KernelTemplate kernel{.name = definition.scope + std::string(head[name].text),
                              .parameters = "",
                              .file = std::string(definition.file),
                              .line = definition.line};
        const std::size_t closing_angle = definition.after_template_parameters() - 1;
        for (std::size_t i = 2; i < closing_angle; ++i)
            kernel.parameters.append(head[i].follows_a_space && i > 2 ? " " : "").append(head[i].text);
        found.push_back(std::move(kernel));
    });
    return found;
}

}  // namespace warpbench
