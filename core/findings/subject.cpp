#include "findings/subject.hpp"

#include "findings/ranking.hpp"
#include "names/names.hpp"

#include <algorithm>

namespace warpbench {

bool names_library_table(const PtxInstruction& instruction) {
    return instruction.operand(1).starts_with("__cudart_");
}

bool reduces_an_angle(const PtxInstruction& instruction) {
    return instruction.operand(2) == "0d3BF921FB54442D19";
}

bool UserStatement::has_library_internals() const {
    return std::ranges::any_of(ptx, [](const PtxInstruction* instruction) {
        const auto callee = instruction->callee();
        // The address of the library's table may be hoisted to another line, but the last multiplication stays.
        return callee == "vprintf" || callee.starts_with("__") || names_library_table(*instruction) ||
               reduces_an_angle(*instruction);
    });
}

ExaminedFunction::ExaminedFunction(const Build& whole, const Function& examined, const PtxProgram& all_ptx,
                                   const SassProgram* all_sass, UserSource& files)
    : build(whole),
      function(examined),
      source(files),
      ptx(with_callees(all_ptx, examined)),
      ptx_listing_(all_ptx.listing),
      sass_listing_(all_sass != nullptr ? &all_sass->listing : nullptr) {
    std::map<std::uint32_t, UserStatement*> by_origin;
    for (const PtxCode* code : ptx) {
        for (const PtxInstruction& instruction : code->instructions) {
            if (UserStatement* statement = statement_at(ptx_listing_, *instruction.row, by_origin)) {
                statement->ptx.push_back(&instruction);
                statements_of_ptx_[&instruction] = statement;
            }
        }
    }
    if (all_sass != nullptr) sass = all_sass->code_named(function.name);
    if (sass == nullptr) return;
    by_origin.clear();
    for (std::size_t i = 0; i < sass->instructions.size(); ++i) {
        if (UserStatement* statement = statement_at(*sass_listing_, *sass->instructions[i].row, by_origin))
            statement->sass.push_back(i);
    }
}

UserStatement* ExaminedFunction::statement_at(const Listing& listing, const ListingRow& row,
                                              std::map<std::uint32_t, UserStatement*>& by_origin) {
    const auto [entry, added] = by_origin.try_emplace(row.origin);
    if (!added) return entry->second;
    const auto own = source.own_place(listing, row);
    if (!own) return nullptr;
    const int start = source.is_ptx() ? own->line : source.text_of(own->file).statement_start(own->line);
    const auto statement = statements.try_emplace({own->file, start}, UserStatement{*own}).first;
    entry->second = &statement->second;
    return entry->second;
}

Place ExaminedFunction::place() const {
    if (!ptx.empty() && !ptx.front()->instructions.empty()) return place_of(ptx.front()->instructions.front());
    if (sass == nullptr || sass->instructions.empty()) return {};
    return source.place(*sass_listing_, *sass->instructions.front().row);
}

Place ExaminedFunction::place_of(const PtxInstruction& instruction) const {
    return source.place(ptx_listing_, *instruction.row);
}

std::vector<Place> ExaminedFunction::calls_that_inlined(const PtxInstruction& instruction) const {
    const Place own = place_of(instruction);
    std::vector<Place> calls;
    for (const SourceLine& at : ptx_listing_.origins[instruction.row->origin]) {
        const std::string& file = ptx_listing_.files[at.file];
        if (build.text_of(file) == nullptr || (file == own.file && at.line == own.line)) continue;
        calls.push_back({file, at.line, file == build.snapshot.path.native() ? at.line : own.source_line});
    }
    return calls;
}

std::ptrdiff_t ExaminedFunction::library_depth(const PtxInstruction& instruction) const {
    const Origin& origin = ptx_listing_.origins[instruction.row->origin];
    const std::string own = place_of(instruction).file;
    return std::ranges::find_if(origin, [&](SourceLine at) { return ptx_listing_.files[at.file] == own; }) -
           origin.begin();
}

const UserStatement* ExaminedFunction::statement_of(const PtxInstruction& instruction) const {
    const auto found = statements_of_ptx_.find(&instruction);
    return found == statements_of_ptx_.end() ? nullptr : found->second;
}

std::string ExaminedFunction::code_at(const Place& place) const {
    const SourceText& text = source.text_of(place.file);
    return text.statement_from(text.statement_start(place.line));
}

std::string ExaminedFunction::expanded_code_at(const Place& place) const {
    const std::string code = code_at(place);
    std::string expanded = code;
    for (const auto word : source_words(code)) expanded += source.expansion_of(word);
    return expanded;
}

std::string ExaminedFunction::parameter_name(std::string_view operand) const {
    const auto symbol = operand.starts_with('[') ? ptx_address(operand).first : operand;
    const auto index = parse_number<std::size_t>(after(symbol, function.name + "_param_"));
    const auto written = build.source_kernels.find(before(without_origin(function.short_name), "<"));
    if (!index || written == build.source_kernels.end() || written->second.definitions.size() != 1) return {};
    const std::vector<Declaration>& parameters = written->second.definitions.front();
    if (parameters.size() != function.parameter_bytes.size() || *index >= parameters.size()) return {};
    return parameters[*index].name;
}

std::string_view ExaminedFunction::root_of(const PtxInstruction& access) const {
    return context_of(access).facts.of(ptx_address(access.memory_operand()).first).root;
}

std::string_view ExaminedFunction::innermost_file(const PtxInstruction& instruction) const {
    const Origin& origin = ptx_listing_.origins[instruction.row->origin];
    return origin.empty() ? std::string_view() : ptx_listing_.files[origin.front().file];
}

/// Library code, such as the rare path of sinf, has loops of its own. So a loop that lies within one statement is the
/// user's only if that statement's text is a loop.
bool ExaminedFunction::is_users_loop(const PtxCode& code, const Loop& loop) const {
    const UserStatement* only = nullptr;
    for (const auto i : code.outline.flow.instructions_of(loop)) {
        const UserStatement* statement = statement_of(code.instructions[i]);
        if (statement == nullptr) continue;
        if (only != nullptr && statement != only) return true;
        only = statement;
    }
    return only != nullptr && has_loop_word(expanded_code_at(only->place));
}

const PtxContext& ExaminedFunction::context_of(const PtxCode& code) const {
    const bool is_kernel = &code == ptx.front() && build.is_kernel(function);
    const auto is_users = [&](const Loop& loop) { return is_users_loop(code, loop); };
    return contexts_.try_emplace(&code, code, is_kernel ? &function : nullptr, is_users).first->second;
}

const PtxContext& ExaminedFunction::context_of(const PtxInstruction& instruction) const {
    const PtxCode& code = **std::ranges::find_if(ptx, [&instruction](const PtxCode* each) {
        const PtxInstruction* first = each->instructions.data();
        return std::less_equal()(first, &instruction) && std::less()(&instruction, first + each->instructions.size());
    });
    const auto known = contexts_.find(&code);
    return known != contexts_.end() ? known->second : context_of(code);
}

bool ExaminedFunction::any_of(const PtxInstructions& instructions,
                              bool (PtxContext::*test)(const PtxInstruction&) const) const {
    return std::ranges::any_of(instructions, [&](const PtxInstruction* i) { return (context_of(*i).*test)(*i); });
}

std::vector<std::size_t> ExaminedFunction::matching(const InstructionTest& test) const {
    std::vector<std::size_t> found;
    if (sass == nullptr) return found;
    for (std::size_t i = 0; i < sass->instructions.size(); ++i) {
        if (test(sass->instructions[i])) found.push_back(i);
    }
    return found;
}

std::vector<std::size_t> ExaminedFunction::matching(const UserStatement& statement, const InstructionTest& test) const {
    std::vector<std::size_t> found;
    std::ranges::copy_if(statement.sass, std::back_inserter(found),
                         [&](std::size_t i) { return test(sass->instructions[i]); });
    return found;
}

std::vector<std::size_t> ExaminedFunction::matching(const PtxInstructions& instructions,
                                                    const InstructionTest& test) const {
    std::set<const UserStatement*> seen;
    std::vector<std::size_t> found;
    for (const PtxInstruction* instruction : instructions) {
        const UserStatement* statement = statement_of(*instruction);
        if (statement == nullptr || seen.contains(statement)) continue;
        seen.insert(statement);
        std::ranges::copy(matching(*statement, test), std::back_inserter(found));
    }
    std::ranges::sort(found);
    return found;
}

std::vector<StatementPart> ExaminedFunction::parts(const PtxTest& test) const {
    std::vector<StatementPart> found;
    for (const auto& [key, statement] : statements) {
        PtxInstructions passing;
        std::ranges::copy_if(statement.ptx, std::back_inserter(passing),
                             [&test](const PtxInstruction* i) { return test(*i); });
        if (!passing.empty()) found.push_back({statement, std::move(passing)});
    }
    return found;
}

PtxInstructions ExaminedFunction::in_ptx(const PtxTest& test) const {
    PtxInstructions found;
    for (const StatementPart& part : parts(test)) found.insert(found.end(), part.ptx.begin(), part.ptx.end());
    return found;
}

Finding ExaminedFunction::finding(FindingId id, std::span<const std::size_t> evidence, Concern concern) const {
    Finding found{.id = id,
                  .severity = concern == Concern::warning ? Severity::warning : Severity::note,
                  .place = place(),
                  .is_deliberate = concern == Concern::deliberate};
    std::map<std::pair<std::string, int>, double> by_line;
    double heaviest = 0;
    for (const auto i : evidence) {
        const ListingRow& row = *sass->instructions[i].row;
        Evidence item{row.address, row.text, source.place(*sass_listing_, row), sass->outline.flow.depth_with_calls(i)};
        const double weight = runs_at_depth(item.loop_depth);
        found.loop_depth = std::max(found.loop_depth, item.loop_depth);
        found.weight += cost_of(id) * weight;
        double& on_line = by_line[{item.place.file, item.place.line}];
        on_line += weight;
        if (item.place.line != 0 && on_line > heaviest) {
            heaviest = on_line;
            found.place = item.place;
        }
        found.evidence.push_back(std::move(item));
    }
    return found;
}

std::vector<const PtxCode*> with_callees(const PtxProgram& program, const Function& function) {
    std::vector<const PtxCode*> codes;
    if (const PtxCode* own = program.code_of(function)) codes.push_back(own);
    for (std::size_t i = 0; i < codes.size(); ++i) {
        for (const PtxInstruction& instruction : codes[i]->instructions) {
            const PtxCode* callee = program.code_named(instruction.callee());
            if (callee != nullptr && std::ranges::count(codes, callee) == 0) codes.push_back(callee);
        }
    }
    return codes;
}

bool has_loop_word(std::string_view code) {
    return std::ranges::any_of(source_words(code), [](std::string_view word) {
        return is_one_of(word, {"for", "while", "do", "bra", "asm", "__asm__"});
    });
}

std::string loop_text(int depth) {
    if (depth == 0) return "";
    return depth == 1 ? " in a loop" : fmt::format(" in {} nested loops", depth);
}

std::string lines_text(std::span<const Evidence> evidence, const fs::path& own_file) {
    constexpr std::size_t most = 6;
    std::set<std::pair<std::string, int>> lines;
    for (const auto& [address, text, place, depth] : evidence) {
        if (place.line != 0)
            lines.emplace(place.file == own_file ? "" : fs::path(place.file).filename().string() + ':', place.line);
    }
    if (lines.empty()) return "no known line";
    std::vector<std::string> names;
    for (const auto& [file, line] : lines) {
        if (names.size() < most) names.push_back(file + std::to_string(line));
    }
    if (lines.size() > most) names.push_back(fmt::format("{} more", lines.size() - most));
    // A place in another file, such as "util.cuh:40", needs no word before it. Those of the own file are sorted first.
    if (!lines.begin()->first.empty()) return join_with_and(names);
    return fmt::format("line{} {}", lines.size() == 1 ? "" : "s", join_with_and(names));
}

}  // namespace warpbench
