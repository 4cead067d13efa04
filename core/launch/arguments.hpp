#pragma once

#include "launch/launch_spec.hpp"
#include "model/measurement.hpp"
#include "model/signature.hpp"
#include "support/error.hpp"

namespace warpbench {

/// Works out a launch's arguments and symbols, and adds them to it with the buffers that they need.
class ArgumentResolver {
public:
    ArgumentResolver(Launch& launch, const Parameters& names, const fs::path& folder)
        : launch_(launch), names_(names), folder_(folder) {}

    Result<> add_argument(const ArgumentSpec& spec, std::uint64_t parameter_bytes);
    Result<> add_symbol(const ArgumentSpec& spec, const Variable& variable);

private:
    /// The bytes of an argument or of a struct's field, and the alignment that C gives them.
    struct Part {
        Value value;
        std::uint64_t alignment = 1;
    };

    /// `path` is the name that a buffer gets, such as "argument 2" or "params.input".
    Result<Part> lay_out(const ArgumentSpec& spec, const std::string& path);
    Result<Part> lay_out_values(const ArgumentSpec& spec) const;
    Result<Part> lay_out_structure(const ArgumentSpec& spec, const std::string& path);
    /// For a variable, `room` is how many scalars it can hold. It is unset for an allocation.
    Result<Buffer> describe_memory(const ArgumentSpec& spec, std::string name, std::optional<std::uint64_t> room);
    /// Sets `file` and `count` from the .npy file at `path`, unless that is empty. A count that is set must agree.
    Result<> attach_data_file(const std::string& path, ScalarType type, std::optional<std::uint64_t>& count,
                              std::optional<DataFile>& file) const;
    Result<> set_fill(const ArgumentSpec& spec, Buffer& buffer) const;
    void start_next();

    Launch& launch_;
    const Parameters& names_;
    const fs::path& folder_;
    std::uint64_t started_ = 0;   ///< how many arguments and symbols have been begun
    std::uint64_t position_ = 0;  ///< the `Buffer::position` of the next buffer
};

}  // namespace warpbench
