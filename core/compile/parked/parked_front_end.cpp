#include "compile/parked/parked_front_end.hpp"

#include "compile/parked/gate.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace warpbench::parked {
namespace {

constexpr std::string_view input_name = "parked.cpp1.ii";

/// Returns the start of the last line marker before `limit` that returns from a header, or 0 if there is none. Lines
/// can safely be inserted there, because the marker sets the file's name and line number again.
std::size_t last_return(std::string_view text, std::size_t limit) {
    std::size_t at = limit;
    while (at > 0) {
        at = text.rfind("\n# ", at - 1);
        if (at == std::string_view::npos) break;
        const auto line = before(text.substr(at + 1), "\n");
        if (line_marker(line) && line.substr(line.rfind('"')).starts_with("\" 2")) return at + 1;
    }
    return 0;
}

/// Whether `text` begins with `start`, and goes on with a marker that returns from a header.
bool continues_with_a_return(std::string_view text, std::string_view start) {
    return text.starts_with(start) && last_return(text, start.size()) == start.size();
}

/// Returns the include of the gate, and blanks to fill the buffer that cicc will have read by then. The blanks end at a
/// multiple of the buffer's size, so the buffer holds either all of the next line or none of it.
std::string gate_after(std::string_view start) {
    constexpr std::size_t buffer = 8192;
    std::string gate = fmt::format("#include \"{}/{}\"\n", folder_alias, gate_name);
    gate.append((2 * buffer) - ((start.size() + gate.size() + 1) % buffer), ' ');
    return gate + '\n';
}

}  // namespace

ParkedFrontEnd::Edit ParkedFrontEnd::note_edit(std::string_view headers, std::string_view rest) {
    std::string headers_hash = hash_of(headers);
    std::string rest_hash = hash_of(rest);
    Edit edit = Edit::none;
    if (headers_hash != headers_hash_) {
        edit = Edit::among_headers;
    } else if (rest_hash != rest_hash_) {
        edit = Edit::after_headers;
    }
    headers_hash_ = std::move(headers_hash);
    rest_hash_ = std::move(rest_hash);
    if (edit != Edit::none) last_edit_ = edit;
    return edit;
}

std::shared_ptr<const ParkedFrontEnd::Parked> ParkedFrontEnd::find_or_start(const Recipe& recipe,
                                                                            std::string_view preprocessed,
                                                                            const CompileLimits& limits) {
    if (!recipe.front_end) return nullptr;
    Command command = *recipe.front_end;
    const fs::path folder = recipe.preprocessed_file.parent_path();
    if (std::ranges::count(command.arguments, recipe.preprocessed_file.native()) != 1) return nullptr;
    std::ranges::replace(command.arguments, recipe.preprocessed_file.native(), (folder / input_name).native());
    command = with_folder_alias(std::move(command), folder);
    command.memory_limit = limits.memory;
    Parked wanted{key_of(command), "", nullptr};
    const std::string_view parkable = boundary_.empty() ? preprocessed : before(preprocessed, boundary_);
    std::size_t cut = last_return(preprocessed, parkable.size());

    const std::scoped_lock lock(mutex_);
    const Edit previous_edit = last_edit_;
    const Edit edit = note_edit(preprocessed.substr(0, cut), preprocessed.substr(cut));
    if (parked_ && parked_->key == wanted.key) {
        const std::string& start = parked_->start;
        if (!continues_with_a_return(preprocessed, start)) {
            // The part that cicc has read has changed. A single edit there may be a new include or a comment. After two
            // in a row, or with unsaved text in a mirror, the user is working on a header, so cicc is parked before the
            // change.
            const auto first_change = std::ranges::mismatch(preprocessed, start).in1 - preprocessed.begin();
            const bool is_in_a_header = previous_edit == Edit::among_headers || recipe.mirror;
            if (is_in_a_header && boundary_.empty())
                cut = last_return(preprocessed, static_cast<std::size_t>(first_change));
        } else {
            // If cicc was parked early for a header and the edits have moved on, it is parked after all the headers.
            const bool could_park_later = edit == Edit::after_headers && start.size() != cut;
            if (!parked_->process->is_lost() && !could_park_later) return parked_;
        }
    } else {
        last_edit_ = Edit::none;
    }
    wanted.start = preprocessed.substr(0, cut);
    if (wanted.start.empty()) return nullptr;
    // If cicc has read past the blanks before it parks, its copies hit the #error, and `run` discards their result.
    const std::string input = fmt::format("{}{}#error {}\n", wanted.start, gate_after(wanted.start), gate_name);
    wanted.process = std::make_shared<ParkedProcess>(
        ParkedProcess::Setup{std::move(command), {{std::string(input_name), input}}, 0, limits.time});
    parked_ = std::make_shared<const Parked>(std::move(wanted));
    return parked_;
}

void ParkedFrontEnd::prepare(const Recipe& recipe, std::string_view preprocessed, const CompileLimits& limits,
                             const RunOptions& options) {
    if (const auto parked = find_or_start(recipe, preprocessed, limits))
        parked->process->wait(options.deadline, options.stop);
}

std::optional<CommandResult> ParkedFrontEnd::run(const Recipe& recipe, std::string_view preprocessed,
                                                 const CompileLimits& limits, const RunOptions& options) {
    const auto used = find_or_start(recipe, preprocessed, limits);
    if (!used) return std::nullopt;
    const fs::path folder = recipe.preprocessed_file.parent_path();
    // A copy goes on after the start, but reads the file from its beginning again to quote a line in a message.
    const std::string input =
        fmt::format("{}{}{}", used->start, gate_after(used->start), preprocessed.substr(used->start.size()));
    if (!write_file(folder / input_name, input, Durability::disposable)) return std::nullopt;
    const auto copy = used->process->run_copy(folder, "", options);
    if (!copy || contains(copy->said_after, gate_name) || (copy->exit_code == 0 && !is_file(recipe.ptx_file)))
        return std::nullopt;
    return CommandResult{
        .status = {.code = copy->exit_code}, .output = "", .errors = copy->said_before + copy->said_after};
}

std::string ParkedFrontEnd::refusal() {
    const std::scoped_lock lock(mutex_);
    return parked_ ? parked_->process->refusal() : "";
}

}  // namespace warpbench::parked
