#pragma once

#include "model/launch.hpp"
#include "support/files.hpp"

namespace warpbench {

constexpr std::uint64_t max_data_file_bytes = 2 * gibibyte;

struct CountedFile {
    DataFile file;
    std::uint64_t count = 0;
};

/// Reads only the header of a .npy file.
Result<CountedFile> look_at_data_file(const fs::path& path, ScalarType type);

/// Reads the elements of a .npy file. Fails if it has changed since `look_at_data_file`.
Result<std::string> read_data_file(const DataFile& file, ScalarType type);

/// Whether all the files that a launch names are as they were.
bool data_files_are_unchanged(const Launch& launch);

}  // namespace warpbench
