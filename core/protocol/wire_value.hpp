#pragma once

#include "protocol/wire_enums.hpp"

#include <nlohmann/json.hpp>

#include <limits>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <variant>

namespace warpbench {

/// Says how a type is written into a message and read from one. The library decides, except for the types below.
template <class T, class = void>
struct WireForm : nlohmann::adl_serializer<T> {};

using WireValue = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, double,
                                       std::allocator, WireForm>;

/// Gives a struct the form of a map with these fields.
#define WB_WIRE_FIELDS(Type, ...)                                                           \
    inline void to_json(WireValue& nlohmann_json_j, const Type& nlohmann_json_t) {          \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))            \
    }                                                                                       \
    inline void from_json(const WireValue& nlohmann_json_j,                                 \
                          Type& nlohmann_json_t) { /* NOLINT(bugprone-macro-parentheses) */ \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))          \
    }

/// Throws unless `in` is a whole number that fits in a `T`.
template <class T, class Json>
T read_whole_number(const Json& in) {
    if (in.is_number_unsigned()) {
        const std::uint64_t number = *in.template get_ptr<const std::uint64_t*>();
        if (number <= static_cast<std::uint64_t>(std::numeric_limits<T>::max())) return static_cast<T>(number);
    } else if (in.is_number_integer()) {
        const std::int64_t number = *in.template get_ptr<const std::int64_t*>();
        if (number >= static_cast<std::int64_t>(std::numeric_limits<T>::min())) return static_cast<T>(number);
    }
    throw std::out_of_range("a number is out of range");
}

/// Refuses a whole number that does not fit its type, or that is none of its enumerators. The library would cast any
/// number, which is unsafe because enumerators are used as indices into tables.
template <class T>
    requires(std::is_enum_v<T> || (std::is_integral_v<T> && !std::is_same_v<T, bool>))
struct WireForm<T> : nlohmann::adl_serializer<T> {
    template <class Json>
    static void from_json(const Json& in, T& value) {
        if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(read_whole_number<std::underlying_type_t<T>>(in));
            if (!is_enumerator(value)) throw std::out_of_range("a number is out of range");
        } else {
            value = read_whole_number<T>(in);
        }
    }
};

template <class T>
    requires std::is_empty_v<T>
struct WireForm<T> {
    static void to_json(auto& /*out*/, const T& /*message*/) {}
    static void from_json(const auto& /*in*/, T& /*message*/) {}
};

/// An unset optional is null.
template <class T>
struct WireForm<std::optional<T>> {
    static void to_json(WireValue& out, const std::optional<T>& value) {
        out = value ? WireValue(*value) : WireValue();
    }
    static void from_json(const WireValue& in, std::optional<T>& value) {
        if (in.is_null()) {
            value.reset();
            return;
        }
        // `get<T>()` will not do, because to clang a nested struct with initialisers is not default-constructible.
        T held{};
        in.get_to(held);
        value = std::move(held);
    }
};

/// A variant is [index, value].
template <class... Ts>
struct WireForm<std::variant<Ts...>> {
    static void to_json(WireValue& out, const std::variant<Ts...>& value) {
        out = WireValue::array({value.index(), std::visit([](const auto& held) { return WireValue(held); }, value)});
    }
    static void from_json(const WireValue& in, std::variant<Ts...>& value) {
        std::size_t index = 0;
        const auto wanted = in.at(0).get<std::size_t>();
        const auto read_if_wanted = [&]<class T>(std::type_identity<T>) {
            if (index == wanted) value = in.at(1).get<T>();
            ++index;
        };
        if (wanted >= sizeof...(Ts)) throw std::out_of_range("no such alternative");
        (read_if_wanted(std::type_identity<Ts>{}), ...);
    }
};

}  // namespace warpbench
