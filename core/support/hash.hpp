#pragma once

#include <string>
#include <string_view>

namespace warpbench {

/// A 128-bit hash as 32 hex digits. It guards against accidents, not against an adversary.
std::string hash_of(std::string_view bytes);

/// A hash over labelled fields. Their lengths are hashed too, so text that moves to the next field changes the key.
class KeyBuilder {
public:
    KeyBuilder& add(std::string_view label, std::string_view value);
    std::string key() const { return hash_of(fields_); }

private:
    std::string fields_;
};

}  // namespace warpbench
