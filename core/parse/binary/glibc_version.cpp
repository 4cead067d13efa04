#include "parse/binary/glibc_version.hpp"

#include "support/text.hpp"

#include <fmt/core.h>
#include <gelf.h>

#include <algorithm>
#include <memory>

namespace warpbench {

std::optional<GlibcVersion> GlibcVersion::parse(std::string_view text) {
    const std::string_view numbers = text.substr(0, text.find_first_not_of("0123456789."));
    const auto first = parse_number<int>(before(numbers, "."));
    const auto second = parse_number<int>(before(after(numbers, "."), "."));
    if (!first || !second) return std::nullopt;
    return GlibcVersion{*first, *second};
}

std::string GlibcVersion::name() const {
    return fmt::format("{}.{}", major, minor);
}

std::optional<GlibcVersion> newest_glibc_in(std::string_view text) {
    constexpr std::string_view prefix = "GLIBC_";
    std::optional<GlibcVersion> newest;
    while (contains(text, prefix)) {
        text = after(text, prefix);
        newest = std::max(newest, GlibcVersion::parse(text));
    }
    return newest;
}

std::optional<GlibcVersion> glibc_needed_by(std::string_view program) {
    elf_version(EV_CURRENT);
    std::string copy(program);  // libelf wants memory that it may write to
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(copy.data(), copy.size()), &elf_end);
    for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
         section = elf_nextscn(elf.get(), section)) {
        GElf_Shdr header{};
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_GNU_verneed) continue;
        // The names of the versions that the loader must find are in the table of strings that this section links to.
        const Elf_Data* names = elf_getdata(elf_getscn(elf.get(), header.sh_link), nullptr);
        if (names != nullptr && names->d_buf != nullptr)
            return newest_glibc_in({static_cast<const char*>(names->d_buf), names->d_size});
    }
    return std::nullopt;
}

}  // namespace warpbench
