#include "compile/build_inputs.hpp"

#include "compile/flags/torch_folders.hpp"
#include "compile/library_headers.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

namespace warpbench {
namespace {

/// Returns the one object that holds this text, so that builds share their headers and can compare them by address.
std::shared_ptr<const DecodedText> shared_text(DecodedText content) {
    static std::mutex mutex;
    static std::map<std::pair<std::string, Encoding>, std::weak_ptr<const DecodedText>> known;
    static std::size_t size_for_next_cleanup = 0;
    const std::pair key(hash_of(content.text), content.encoding);
    const std::scoped_lock lock(mutex);
    if (auto same = known[key].lock()) return same;
    auto added = std::make_shared<const DecodedText>(std::move(content));
    known[key] = added;
    if (known.size() > size_for_next_cleanup) {
        std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
        size_for_next_cleanup = 2 * known.size();
    }
    return added;
}

/// Follows the includes that texts spell out, through every folder that could supply them.
class IncludeScanner {
public:
    IncludeScanner(const TextFinder& text_of, std::vector<fs::path> folders)
        : text_of_(text_of), folders_(std::move(folders)) {}

    void scan(const fs::path& file, std::string_view text) {
        for (const auto& include : include_names(text))
            look_for(include.name, include.quoted ? file.parent_path() : "");
    }

    void look_for(const fs::path& name, const fs::path& first_folder) {
        if (!first_folder.empty()) add(absolute_path(first_folder / name));
        if (!searched_.insert(name).second) return;
        for (const auto& folder : folders_) add(absolute_path(folder / name));
    }

    void add(const fs::path& file) {
        if (!tried_.insert(file).second) return;
        if (auto text = text_of_(file)) {
            found_.emplace(file, std::move(text));
            unread_.insert(file);
        }
    }

    HeaderTexts finish() {
        while (!unread_.empty()) {
            const fs::path file = unread_.extract(unread_.begin()).value();
            scan(file, found_.at(file)->text);
        }
        return std::move(found_);
    }

private:
    const TextFinder& text_of_;
    std::vector<fs::path> folders_;
    std::set<fs::path> searched_;
    std::set<fs::path> tried_;
    HeaderTexts found_;
    std::set<fs::path> unread_;
};

/// Whether a header belongs to a GCC or a Clang, which conda, Spack and module systems install outside /usr. Their
/// folders have the same layout wherever they are.
bool belongs_to_a_host_compiler(std::string_view path) {
    for (const char* folder :
         {"/lib/gcc/", "/lib64/gcc/", "/lib/clang/", "/sysroot/usr/include/", "/include/c++/v1/"}) {
        if (contains(path, folder)) return true;
    }
    const std::string_view release = after(path, "/include/c++/");
    return !release.empty() && is_digit(release.front());
}

}  // namespace

fs::path include_folder_of(const Flag& flag) {
    if (flag.name == "-I" || flag.name == "-isystem") return *flag.value;
    if (flag.role != FlagRole::host_options) return {};
    for (const std::string_view option : {"-I/", "-iquote/", "-isystem/", "-idirafter/"}) {
        if (flag.value->starts_with(option)) return flag.value->substr(option.size() - 1);
    }
    return {};
}

std::vector<fs::path> search_folders(std::span<const Flag> flags) {
    std::vector<fs::path> folders;
    std::ranges::transform(flags, std::back_inserter(folders), include_folder_of);
    std::erase(folders, fs::path());
    auto environment = compiler_environment({});
    for (const char* variable : include_path_variables) {
        std::ranges::copy(split_search_path(environment[variable]), std::back_inserter(folders));
    }
    return folders;
}

fs::path locate_include(const IncludeName& include, const fs::path& includer, std::span<const fs::path> folders) {
    if (const fs::path beside = includer.parent_path() / include.name; include.quoted && is_file(beside))
        return absolute_path(beside);
    const auto found = std::ranges::find_if(folders, [&](const fs::path& at) { return is_file(at / include.name); });
    return found == folders.end() ? fs::path() : absolute_path(*found / include.name);
}

HeaderOwners::HeaderOwners(const Toolkit& toolkit, std::span<const Flag> flags) {
    // The preprocessor may name an -isystem header, such as CUDA 13's CUB and Thrust, by its real path. So each folder
    // is listed under both names.
    const auto add = [this](const fs::path& folder) {
        system_prefixes_.insert(system_prefixes_.end(), {(folder / "").string(), (real_path(folder) / "").string()});
    };
    system_prefixes_.push_back((toolkit.root / "bin" / "..").string());
    for (const fs::path& folder : {fs::path("/usr/include"), fs::path("/usr/lib"), toolkit.root / "include",
                                   toolkit.root / "targets", data_folder() / "headers"})
        add(folder);
    for (const Flag& flag : flags) {
        if (flag.name == last_include_flag) add(*flag.value);
    }
    for (const fs::path& folder : search_folders(flags)) {
        if (!release_of_include_folder(folder).empty() || is_torch_or_python_folder(folder)) add(folder);
        // In some of conda's packages, PyTorch's folder has only links to the headers.
        if (has_torch_headers(folder)) {
            for (const char* part : {"ATen", "c10", "caffe2", "torch"}) add(folder / part);
        }
        if (is_the_users((folder / "").string())) user_folders_.push_back(folder);
    }
}

bool HeaderOwners::is_the_users(std::string_view path) const {
    if (belongs_to_a_host_compiler(path)) return false;
    return std::ranges::none_of(system_prefixes_,
                                [path](const std::string& prefix) { return path.starts_with(prefix); });
}

HeaderTexts named_headers(const BuildInputs& inputs, std::span<const std::string> entered) {
    return named_headers(inputs, entered,
                         [&inputs](const fs::path& file) { return current_text(file, inputs.snapshot); });
}

HeaderTexts named_headers(const BuildInputs& inputs, std::span<const std::string> entered, const TextFinder& text_of) {
    const HeaderOwners owners(inputs.toolkit, inputs.flags);
    IncludeScanner scanner(text_of, owners.user_folders());
    scanner.scan(inputs.snapshot.path, inputs.snapshot.text);
    for (const Flag& flag : inputs.flags) {
        if (flag.name == "-include") scanner.look_for(*flag.value, inputs.snapshot.path.parent_path());
    }
    for (const auto& header : entered) {
        if (owners.is_the_users(header)) scanner.add(absolute_path(header));
    }
    return scanner.finish();
}

std::shared_ptr<const DecodedText> current_text(const fs::path& header, const Snapshot& snapshot) {
    if (const DecodedText* unsaved = snapshot.unsaved_header(header)) return shared_text(*unsaved);
    if (!is_file(header)) return nullptr;
    if (!snapshot.hidden_files.empty() && snapshot.hidden_files.contains(real_path(header))) return nullptr;
    return shared_text(read_text_file(header, max_source_bytes).value_or(DecodedText{}));
}

}  // namespace warpbench
