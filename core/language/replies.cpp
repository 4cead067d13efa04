#include "language/replies.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench::lsp {
namespace {

TextPosition read_position(const nlohmann::json& position) {
    return {position.at("line").get<int>() + 1, position.at("character").get<int>()};
}

/// The numbers are those of the protocol's CompletionItemKind.
Completion::Kind completion_kind(int number) {
    switch (number) {
        case 2:
        case 3:
        case 4:
            return Completion::Kind::function;
        case 5:
        case 6:
        case 10:
        case 13:
        case 20:
        case 21:
            return Completion::Kind::variable;
        case 7:
        case 8:
        case 9:
        case 18:
        case 22:
        case 25:
            return Completion::Kind::type;
        case 14:
            return Completion::Kind::keyword;
        case 17:
        case 19:
            return Completion::Kind::file;
        default:
            return Completion::Kind::word;
    }
}

/// Whether a name is one of those with which clang implements threadIdx and its like. nvcc does not have them.
bool is_clangs_own(std::string_view name) {
    return name.starts_with("__fetch_builtin_") || name.starts_with("__cuda_builtin_") || name.starts_with("__nvvm_");
}

// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the source's scopes
void add_symbols(const nlohmann::json& symbols, const std::string& scope, std::vector<CodeSymbol>& outline) {
    for (const auto& symbol : symbols) {
        const std::string name = scope + symbol.at("name").get<std::string>();
        outline.push_back({name, symbol.value("detail", ""), read_range(symbol.at("selectionRange")).start});
        if (symbol.contains("children")) add_symbols(symbol.at("children"), name + "::", outline);
    }
}

}  // namespace

std::string uri_of(const fs::path& file) {
    std::string uri = "file://";
    for (const char byte : file.native()) {
        if (is_word_char(byte) || contains("/.-", {&byte, 1})) {
            uri += byte;
        } else {
            uri += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
        }
    }
    return uri;
}

fs::path file_of(std::string_view uri) {
    consume(uri, "file://");
    std::string path;
    while (!uri.empty()) {
        const auto escaped = uri.starts_with('%') ? parse_number<unsigned char>(uri.substr(1, 2), 16) : std::nullopt;
        if (escaped) {
            path += static_cast<char>(*escaped);
            uri.remove_prefix(std::min<std::size_t>(3, uri.size()));
        } else {
            path += uri.front();
            uri.remove_prefix(1);
        }
    }
    return path;
}

nlohmann::json position_json(TextPosition position) {
    return {{"line", position.line - 1}, {"character", position.column}};
}

TextRange read_range(const nlohmann::json& range) {
    return {read_position(range.at("start")), read_position(range.at("end"))};
}

std::vector<FileRange> read_locations(const nlohmann::json& reply) {
    std::vector<FileRange> places;
    for (const auto& each : reply)
        places.push_back({file_of(each.at("uri").get<std::string>()), read_range(each.at("range"))});
    return places;
}

std::vector<TextEdit> read_edits(const nlohmann::json& reply) {
    std::vector<TextEdit> edits;
    for (const auto& each : reply) edits.push_back({read_range(each.at("range")), each.at("newText")});
    return edits;
}

FileEdits read_file_edits(const nlohmann::json& reply) {
    FileEdits edits;
    if (!reply.contains("changes")) return edits;
    for (const auto& [uri, changes] : reply.at("changes").items()) edits[file_of(uri)] = read_edits(changes);
    return edits;
}

Completions read_completions(const nlohmann::json& reply, TextPosition cursor) {
    Completions completions{{}, cursor.column};
    if (reply.is_null()) return completions;
    // clangd sends them in the order of their scores.
    for (const auto& item : reply.at("items")) {
        const TextRange range = read_range(item.at("textEdit").at("range"));
        Completion completion{.kind = completion_kind(item.value("kind", 0)),
                              .name = item.value("filterText", ""),
                              .label = std::string(trim(item.at("label").get_ref<const std::string&>())),
                              .detail = item.value("detail", ""),
                              .text = item.at("textEdit").at("newText")};
        if (completions.items.empty()) completions.column = range.start.column;
        // A completion that starts at another column would also change the text before the name, such as . into ->.
        if (range.start.column != completions.column || is_clangs_own(completion.name)) continue;
        completions.items.push_back(std::move(completion));
    }
    return completions;
}

std::optional<CallSignature> read_signature(const nlohmann::json& reply) {
    if (reply.is_null() || reply.at("signatures").empty()) return std::nullopt;
    const auto& signature = reply.at("signatures").at(reply.value("activeSignature", 0U));
    const std::string label = signature.at("label");
    CallSignature call{label, "", "", reply.at("signatures").size() - 1};

    const auto parameters = signature.value("parameters", nlohmann::json::array());
    const std::size_t active = reply.value("activeParameter", 0U);
    if (active >= parameters.size()) return call;
    const std::size_t end = std::min(parameters[active].at("label").at(1).get<std::size_t>(), label.size());
    const std::size_t start = std::min(parameters[active].at("label").at(0).get<std::size_t>(), end);
    call.before = label.substr(0, start);
    call.parameter = label.substr(start, end - start);
    call.after = label.substr(end);
    return call;
}

std::string read_hover(const nlohmann::json& reply) {
    if (reply.is_null()) return "";
    std::vector<std::string> lines;
    for (const auto line : split_lines(reply.at("contents").at("value").get_ref<const std::string&>())) {
        // clang's own headers stand in for some of the toolkit's, and their names would only mislead.
        if (!line.empty() && !line.starts_with("provided by <__clang")) lines.emplace_back(line);
    }
    return join(lines, "\n");
}

std::vector<CodeSymbol> read_outline(const nlohmann::json& reply) {
    std::vector<CodeSymbol> outline;
    add_symbols(reply, "", outline);
    return outline;
}

}  // namespace warpbench::lsp
