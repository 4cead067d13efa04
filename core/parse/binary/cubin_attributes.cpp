#include "parse/binary/cubin_attributes.hpp"

namespace warpbench {

std::vector<CubinAttribute> read_attributes(std::string_view section) {
    constexpr char sized_format = 4;
    std::vector<CubinAttribute> attributes;
    while (section.size() >= 4) {
        const auto value = load_value<std::uint16_t>(section, 2);
        const auto payload = section.substr(4, section[0] == sized_format ? value : 0);
        attributes.push_back({load_value<std::uint8_t>(section, 1), value, payload});
        section.remove_prefix(4 + payload.size());
    }
    return attributes;
}

CubinParameter read_parameter(const CubinAttribute& attribute) {
    const auto packed = load_value<std::uint32_t>(attribute.payload, 8);
    return {.ordinal = load_value<std::uint16_t>(attribute.payload, 4),
            .offset = load_value<std::uint16_t>(attribute.payload, 6),
            .bytes = attribute.id == CubinAttribute::parameter ? packed >> 18U : packed & 0xFFFFU};
}

ParameterBank read_parameter_bank(std::string_view info) {
    ParameterBank bank;
    bool has_start = false;
    for (const CubinAttribute& attribute : read_attributes(info)) {
        if (attribute.id == CubinAttribute::parameter_bank) {
            bank.start = load_value<std::uint16_t>(attribute.payload, 4);
            has_start = true;
        }
        if (attribute.id == CubinAttribute::parameter || attribute.id == CubinAttribute::large_parameter)
            bank.parameters.push_back(read_parameter(attribute));
    }
    return has_start ? bank : ParameterBank{};
}

}  // namespace warpbench
