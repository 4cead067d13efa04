#pragma once

#include "model/profile.hpp"
#include "results/results_file.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <limits>
#include <stdexcept>
#include <utility>

/// What the readers and writers of a results file share. Only core/results includes this.
namespace warpbench {

using Json = nlohmann::ordered_json;

/// Parses a results file. Fails if the text is not one, or has a version that this release cannot read.
Result<Json> parse_results_object(std::string_view text, const fs::path& path);
std::string results_object_text(const Json& object);

Result<SweepResults> sweep_in(const Json& object, const fs::path& path);
Result<std::vector<Profile>> profiles_in(const Json& object, const fs::path& path);
Json results_object(const SweepResults& results);
Json point_json(const SweepPoint& point);
Json stored_profile_json(const Profile& profile);

constexpr const char* results_schema = "warpbench.sweep";
/// The keys that are written only where they apply. "error", "best" and "timing" are printed but never read.
inline constexpr std::array optional_sweep_keys{"launch", "l2", "where", "trace", "search", "error", "best", "timing"};

/// Thrown by `FieldReader` for a value that the JSON library would accept and a results file must not have.
struct DamagedField : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Each record's fields are listed once, in a function such as `gpu_fields` that takes a FieldWriter or a FieldReader.

struct FieldWriter {
    template <class T>
    void operator()(std::string_view key, const T& value) {
        json[std::string(key)] = value;
    }
    template <class T>
    void operator()(std::string_view key, const std::optional<T>& value) {
        json[std::string(key)] = value ? Json(*value) : Json();
    }
    void operator()(std::string_view key, Target value) { (*this)(key, value.name()); }
    void operator()(std::string_view key, CacheState value) { (*this)(key, to_string(value)); }
    void operator()(std::string_view key, LoadedAs value) { (*this)(key, to_string(value)); }
    void operator()(std::string_view key, const Parameters& values) {
        Json object = Json::object();
        for (const auto& [name, value] : values) object[name] = std::visit([](auto each) { return Json(each); }, value);
        json[std::string(key)] = std::move(object);
    }

    template <class T>
    void unless_empty(std::string_view key, const T& value) {
        if (value != T{}) (*this)(key, value);
    }

    /// Writes a record within this one, if there is one. `fields` lists its fields.
    template <class T>
    void part(std::string_view key, const std::optional<T>& value, auto fields) {
        if (!value) return;
        FieldWriter inner;
        fields(*value, inner);
        json[std::string(key)] = std::move(inner.json);
    }

    Json json = Json::object();
};

struct FieldReader {
    template <class T>
    void operator()(std::string_view key, T& value) const {
        const Json& given = json.at(std::string(key));
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
            // The library would silently cast any number to T.
            if (!given.is_number_unsigned() || !std::in_range<T>(given.get<std::uint64_t>()))
                throw DamagedField(
                    fmt::format("'{}' must be a whole number from 0 to {}", key, std::numeric_limits<T>::max()));
        }
        value = given.get<T>();
    }
    template <class T>
    void operator()(std::string_view key, std::optional<T>& value) const {
        if (json.value(std::string(key), Json()).is_null()) return;
        T given{};
        (*this)(key, given);
        value = std::move(given);
    }
    void operator()(std::string_view key, Target& value) const { value = Target::parse(text(key)).value(); }
    void operator()(std::string_view key, CacheState& value) const {
        value = text(key) == "warm" ? CacheState::warm : CacheState::cold;
    }
    void operator()(std::string_view key, LoadedAs& value) const {
        value = text(key) == "cubin" ? LoadedAs::cubin : LoadedAs::ptx_jit;
    }
    void operator()(std::string_view key, Parameters& values) const {
        const Json& object = json.at(std::string(key));
        if (!object.is_object()) throw DamagedField(fmt::format("'{}' must be an object", key));
        for (const auto& [name, value] : object.items()) {
            if (!value.is_number() || (value.is_number_unsigned() && value.get<std::int64_t>() < 0))
                throw DamagedField(fmt::format("the parameter '{}' must be a 64-bit number", name));
            values[name] = value.is_number_float() ? Number(value.get<double>()) : Number(value.get<std::int64_t>());
        }
    }
    template <class T>
    void unless_empty(std::string_view key, T& value) const {
        if (json.contains(key)) (*this)(key, value);
    }
    template <class T>
    void part(std::string_view key, std::optional<T>& value, auto fields) const {
        if (json.contains(key)) fields(value.emplace(), FieldReader{json.at(std::string(key))});
    }
    std::string text(std::string_view key) const { return json.at(std::string(key)); }

    const Json& json;
};

void gpu_fields(auto& gpu, auto&& field) {
    field("name", gpu.name);
    field("driver", gpu.driver);
    field("driver_cuda", gpu.driver_cuda);
    field("arch", gpu.target);
    field("sm_count", gpu.sm_count);
    field("memory_bytes", gpu.memory_bytes);
    field("l2_bytes", gpu.l2_bytes);
    field("connection", gpu.connection);
    field("index", gpu.index);
}

}  // namespace warpbench
