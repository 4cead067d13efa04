#pragma once

#include "language/code_facts.hpp"

#include <nlohmann/json.hpp>

#include <optional>

/// The protocol's forms of our values. The readers throw `nlohmann::json::exception` on a reply of another shape.
namespace warpbench::lsp {

std::string uri_of(const fs::path& file);
fs::path file_of(std::string_view uri);
nlohmann::json position_json(TextPosition position);

TextRange read_range(const nlohmann::json& range);
std::vector<FileRange> read_locations(const nlohmann::json& reply);
std::vector<TextEdit> read_edits(const nlohmann::json& reply);
FileEdits read_file_edits(const nlohmann::json& reply);
Completions read_completions(const nlohmann::json& reply, TextPosition cursor);
std::optional<CallSignature> read_signature(const nlohmann::json& reply);
std::string read_hover(const nlohmann::json& reply);
std::vector<CodeSymbol> read_outline(const nlohmann::json& reply);

}  // namespace warpbench::lsp
