#include "findings/resource_lines.hpp"

#include "findings/rules.hpp"
#include "names/names.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the lines of the instructions: those deepest in loops first, and then those with the most instructions.
std::vector<Place> lines_of(const ExaminedFunction& subject, std::span<const std::size_t> instructions) {
    std::map<std::pair<std::string, int>, std::pair<int, int>> ranks;
    for (const Evidence& each : subject.finding(FindingId::registers, instructions).evidence) {
        if (each.place.line == 0) continue;
        auto& [depth, count] = ranks[{each.place.file, each.place.line}];
        depth = std::max(depth, each.loop_depth);
        ++count;
    }
    std::vector<Place> places;
    places.reserve(ranks.size());
    for (const auto& [at, rank] : ranks) places.push_back({at.first, at.second});
    std::ranges::stable_sort(places, std::greater{}, [&ranks](const Place& at) { return ranks[{at.file, at.line}]; });
    return places;
}

std::vector<Place> lines_of(const ExaminedFunction& subject, InstructionClass kind) {
    return lines_of(subject, subject.matching([kind](const Instruction& each) { return each.kind == kind; }));
}

/// Declarations make no code, so they are looked for in the text, upwards from a use.
std::optional<Place> shared_declaration(const ExaminedFunction& subject, std::string_view symbol, Place use) {
    const std::string qualified = demangle(symbol);
    const std::string name = qualified.substr(qualified.find_last_of(':') + 1);
    for (; use.line > 0; --use.line) {
        const std::string code = subject.code_at(use);
        if (!contains(code, "__shared__")) continue;
        const auto words = source_words(code);
        if (std::ranges::count(words, name) > 0)
            return Place{use.file, subject.source.text_of(use.file).statement_start(use.line)};
    }
    return std::nullopt;
}

}  // namespace

std::vector<Place> peak_lines(const ExaminedFunction& subject, const Pressure& pressure) {
    std::vector<std::size_t> highest;
    for (std::size_t i = 0; i < pressure.live.size(); ++i) {
        if (pressure.live[i] == pressure.peak) highest.push_back(i);
    }
    return lines_of(subject, highest);
}

std::vector<Place> spill_lines(const ExaminedFunction& subject) {
    return lines_of(subject, spill_instructions(subject));
}

std::vector<Place> stack_lines(const ExaminedFunction& subject) {
    return lines_of(subject, InstructionClass::local_memory);
}

std::vector<Place> shared_lines(const ExaminedFunction& subject) {
    std::vector<Place> places;
    std::set<std::string_view> found;
    for (const PtxCode* code : subject.ptx) {
        for (const PtxInstruction& instruction : code->instructions) {
            // A variable is named where its address is taken, or in the brackets of a load or a store.
            for (const auto operand : instruction.operands) {
                const auto symbol = operand.starts_with('[') ? ptx_address(operand).first : operand;
                if (!is_identifier(symbol) || found.contains(symbol)) continue;
                const auto place = shared_declaration(subject, symbol, subject.place_of(instruction));
                if (!place) continue;
                found.insert(symbol);
                if (std::ranges::count(places, *place) == 0) places.push_back(*place);
            }
        }
    }
    return places.empty() ? lines_of(subject, InstructionClass::shared_memory) : places;
}

}  // namespace warpbench
