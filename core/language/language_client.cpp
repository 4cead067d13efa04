#include "language/language_client.hpp"

#include "language/clangd.hpp"
#include "language/replies.hpp"
#include "language/rpc_channel.hpp"
#include "language/skipped_lines.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

using nlohmann::json;

json about_file(const fs::path& file) {
    return {{"textDocument", {{"uri", lsp::uri_of(file)}}}};
}

json about_place(const fs::path& file, TextPosition at) {
    json parameters = about_file(file);
    parameters["position"] = lsp::position_json(at);
    return parameters;
}

template <class T, class Read>
RpcChannel::Reply reading_with(Read read, LanguageClient::Answer<T> answer) {
    return [read, answer = std::move(answer)](const Result<json>& reply) { answer(reply.map(read)); };
}

std::vector<std::string> errors_among(const json& diagnostics) {
    constexpr int error_severity = 1;
    std::vector<std::string> errors;
    for (const json& diagnostic : diagnostics) {
        if (diagnostic.value("severity", 0) == error_severity)
            errors.emplace_back(before(diagnostic.at("message").get_ref<const std::string&>(), "\n"));
    }
    return errors;
}

bool has_style_file(const fs::path& file) {
    for (fs::path folder = file; folder.has_relative_path();) {
        folder = folder.parent_path();
        if (is_file(folder / ".clang-format") || is_file(folder / "_clang-format")) return true;
    }
    return false;
}

/// Looks in clangd's log for a mistake in .clang-format, because clangd does not fail on one but formats in another
/// style. The log's line arrives before the reply only with --log=info.
Result<> check_style_file(std::string_view log) {
    for (const auto line : split_lines(log)) {
        if (contains(line, "clang-format:") && contains(line, "error:")) return fail(ErrorKind::bad_input, "{}", line);
        if (contains(line, "getStyle() failed"))
            return fail(ErrorKind::bad_input, "{}", before(after(line, ": "), ". Fallback"));
    }
    return {};
}

}  // namespace

LanguageClient::LanguageClient() = default;
LanguageClient::~LanguageClient() = default;

Result<std::unique_ptr<LanguageClient>> LanguageClient::start(const fs::path& program,
                                                              std::chrono::seconds time_limit) {
    WB_TRY(process, ChildProcess::start(clangd_command(program)));
    std::unique_ptr<LanguageClient> client(new LanguageClient);
    const auto listen = [self = client.get()](const std::string& method, const json& parameters) {
        const bool has_skipped_lines = method == "textDocument/inactiveRegions";
        if (!has_skipped_lines && method != "textDocument/publishDiagnostics") return;
        const json& document = has_skipped_lines ? parameters.at("textDocument") : parameters;
        const auto file = self->files_.find(lsp::file_of(document.at("uri").get<std::string>()));
        if (file == self->files_.end()) return;
        if (!has_skipped_lines) {
            file->second.errors = errors_among(parameters.at("diagnostics"));
            return;
        }
        std::vector<TextRange> regions;
        for (const json& region : parameters.at("regions")) regions.push_back(lsp::read_range(region));
        file->second.skipped = skipped_by_nvcc_too(file->second.text, regions);
        file->second.unread = std::move(regions);
        if (self->on_skipped_lines) self->on_skipped_lines(file->first);
    };
    client->channel_ = std::make_unique<RpcChannel>(std::move(process), listen, time_limit);
    client->introduce();
    return client;
}

void LanguageClient::introduce() {
    // Releases before 21 know only `offsetEncoding`, and later ones prefer `positionEncodings`.
    const json abilities = json::parse(R"({
        "offsetEncoding": ["utf-8"],
        "general": {"positionEncodings": ["utf-8"]},
        "textDocument": {
            "inactiveRegionsCapabilities": {"inactiveRegions": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "completion": {"completionItemKind": {"valueSet": [17, 19, 20, 21, 22, 25]}},
            "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}}}})");
    channel_->request("initialize", {{"capabilities", abilities}}, [this](const Result<json>& reply) {
        if (!reply) return;
        const std::string stated = reply->at("serverInfo").at("version");
        version_ = before(after(stated, "version "), " ");
        if (reply->at("capabilities").contains("inactiveRegionsProvider")) return;
        refusal_ = Error{ErrorKind::tool_failure,
                         fmt::format("clangd {} is too old; install Debian's clangd-22, or any release from {} on",
                                     version_, oldest_clangd)};
    });
    channel_->notify("initialized", json::object());
}

Result<> LanguageClient::exchange(std::chrono::milliseconds timeout) {
    WB_CHECK(channel_->exchange(timeout));
    if (!refusal_) return {};
    channel_->fail_replies(*refusal_);
    return fail(*refusal_);
}

void LanguageClient::abandon() {
    channel_->fail_replies(cancelled().value());
}

const ChildProcess& LanguageClient::process() const {
    return channel_->server();
}

bool LanguageClient::awaits_answer() const {
    return channel_->awaits_reply();
}

void LanguageClient::give(const fs::path& file, std::string_view text, const std::vector<std::string>& options,
                          Reading reading) {
    // While clangd reads the headers for new options, it would go on answering by the old ones.
    if (const FileState* known = state_of(file); known != nullptr && known->options != options) take_back(file);
    const auto [entry, is_new] = files_.try_emplace(file, FileState{"", options});
    FileState& state = entry->second;
    const bool is_changed = state.text != text;
    if (!is_new && !is_changed && !state.is_outdated && reading == Reading::when_asked) return;
    state.text = text;
    json parameters = about_file(file);
    ++state.version;
    parameters["textDocument"]["version"] = state.version;

    if (is_new) {
        std::vector<std::string> command{"clang++"};
        command.insert(command.end(), options.begin(), options.end());
        command.push_back(file);
        const json entry_of_file{{"workingDirectory", file.parent_path()}, {"compilationCommand", command}};
        channel_->notify("workspace/didChangeConfiguration",
                         {{"settings", {{"compilationDatabaseChanges", {{file.native(), entry_of_file}}}}}});
        parameters["textDocument"]["languageId"] = "cuda-cpp";
        parameters["textDocument"]["text"] = text;
        channel_->notify("textDocument/didOpen", std::move(parameters));
        return;
    }
    parameters["contentChanges"] = json::array({{{"text", text}}});
    parameters["wantDiagnostics"] = reading == Reading::at_once;
    parameters["forceRebuild"] = state.is_outdated;
    state.is_outdated = false;
    channel_->notify("textDocument/didChange", std::move(parameters));
    // A changed header outdates the other files, since they may include it. A .cu file is seldom included, so it does
    // not: reading a file afresh takes a second or more.
    if (!is_changed || file.extension() == ".cu") return;
    for (auto& [other, other_state] : files_) {
        if (other != file) other_state.is_outdated = true;
    }
}

void LanguageClient::take_back(const fs::path& file) {
    if (files_.erase(file) > 0) channel_->notify("textDocument/didClose", about_file(file));
}

std::vector<fs::path> LanguageClient::files() const {
    std::vector<fs::path> paths;
    paths.reserve(files_.size());
    for (const auto& [path, state] : files_) paths.push_back(path);
    return paths;
}

const LanguageClient::FileState* LanguageClient::state_of(const fs::path& file) const {
    const auto found = files_.find(file);
    return found == files_.end() ? nullptr : &found->second;
}

void LanguageClient::complete(const fs::path& file, TextPosition at, Answer<Completions> answer) {
    const auto read = [at](const json& reply) { return lsp::read_completions(reply, at); };
    channel_->request("textDocument/completion", about_place(file, at), reading_with(read, std::move(answer)));
}

void LanguageClient::signature(const fs::path& file, TextPosition at, Answer<std::optional<CallSignature>> answer) {
    channel_->request("textDocument/signatureHelp", about_place(file, at),
                      reading_with(lsp::read_signature, std::move(answer)));
}

void LanguageClient::describe(const fs::path& file, TextPosition at, Answer<std::string> answer) {
    channel_->request("textDocument/hover", about_place(file, at), reading_with(lsp::read_hover, std::move(answer)));
}

void LanguageClient::definition(const fs::path& file, TextPosition at, Answer<std::vector<FileRange>> answer) {
    channel_->request("textDocument/definition", about_place(file, at),
                      reading_with(lsp::read_locations, std::move(answer)));
}

void LanguageClient::outline(const fs::path& file, Answer<std::vector<CodeSymbol>> answer) {
    channel_->request("textDocument/documentSymbol", about_file(file),
                      reading_with(lsp::read_outline, std::move(answer)));
}

void LanguageClient::references(const fs::path& file, TextPosition at, Answer<std::vector<FileRange>> answer) {
    json parameters = about_place(file, at);
    parameters["context"] = {{"includeDeclaration", true}};
    channel_->request("textDocument/references", std::move(parameters),
                      reading_with(lsp::read_locations, std::move(answer)));
}

void LanguageClient::rename(const fs::path& file, TextPosition at, const std::string& name, Answer<FileEdits> answer) {
    json parameters = about_place(file, at);
    parameters["newName"] = name;
    channel_->request("textDocument/rename", std::move(parameters),
                      reading_with(lsp::read_file_edits, std::move(answer)));
}

void LanguageClient::format(const fs::path& file, std::optional<TextRange> range,
                            Answer<std::vector<TextEdit>> answer) {
    if (!has_style_file(file)) {
        answer(fail(ErrorKind::bad_input, "there is no .clang-format in {} or above it", file.parent_path().string()));
        return;
    }
    json parameters = about_file(file);
    parameters["options"] = json::object();
    if (range)
        parameters["range"] = {{"start", lsp::position_json(range->start)}, {"end", lsp::position_json(range->end)}};
    channel_->log().clear();
    channel_->request(
        range ? "textDocument/rangeFormatting" : "textDocument/formatting", std::move(parameters),
        [this, answer = std::move(answer)](const Result<json>& reply) {
            answer(check_style_file(channel_->log()).and_then([&] { return reply.map(lsp::read_edits); }));
        });
}

}  // namespace warpbench
