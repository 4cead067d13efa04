#include "whole_project/moved_kernels.hpp"

#include <algorithm>
#include <map>

namespace warpbench {

std::vector<KernelMove> find_moves(std::span<const FileDigest> files) {
    std::map<std::string_view, std::vector<std::size_t>> files_that_lost;
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (const KernelDigest& kernel : files[i].only_a) files_that_lost[kernel.kernel.stable_name].push_back(i);
    }
    std::map<std::pair<std::size_t, std::size_t>, KernelMove> possible;
    for (std::size_t to = 0; to < files.size(); ++to) {
        for (const KernelDigest& kernel : files[to].kernels) {
            const std::string& name = kernel.kernel.stable_name;
            const std::vector<std::size_t>& origins = files_that_lost[name];
            for (const std::size_t from : origins) {
                // When a folder moves, a kernel that every source has would otherwise tie each one to all others.
                constexpr std::size_t most_origins = 32;
                if (origins.size() > most_origins && files[from].path.filename() != files[to].path.filename()) continue;
                KernelMove& move = possible.try_emplace({from, to}, KernelMove{from, to}).first->second;
                move.stable_names.insert(name);
            }
        }
    }

    std::vector<KernelMove> moves;
    moves.reserve(possible.size());
    for (auto& [ends, move] : possible) moves.push_back(std::move(move));
    std::ranges::stable_sort(moves, std::greater{}, [files](const KernelMove& move) {
        return std::pair(move.stable_names.size(), files[move.from].path.filename() == files[move.to].path.filename());
    });
    std::set<std::pair<std::size_t, std::string>> moved_out;
    std::set<std::pair<std::size_t, std::string>> moved_in;
    for (KernelMove& move : moves) {
        std::erase_if(move.stable_names, [&](const std::string& name) {
            return moved_out.contains({move.from, name}) || moved_in.contains({move.to, name});
        });
        for (const std::string& name : move.stable_names) {
            moved_out.emplace(move.from, name);
            moved_in.emplace(move.to, name);
        }
    }
    std::erase_if(moves, [](const KernelMove& move) { return move.stable_names.empty(); });
    return moves;
}

void apply_move(const KernelMove& move, std::vector<PairDigest> pairs, std::span<FileDigest> files) {
    FileDigest& from = files[move.from];
    FileDigest& to = files[move.to];
    const bool is_most_of_both = 2 * pairs.size() >= std::max(from.only_a.size(), to.kernels.size());
    if (from.change == FileChange::deleted && to.change == FileChange::added && is_most_of_both) {
        to.change = FileChange::moved;
        to.moved_from = from.source;
    }
    for (PairDigest& pair : pairs) {
        std::erase_if(from.only_a,
                      [&pair](const KernelDigest& each) { return each.kernel.name == pair.a.kernel.name; });
        std::erase_if(to.kernels, [&pair](const KernelDigest& each) { return each.kernel.name == pair.b.kernel.name; });
        to.pairs.push_back(std::move(pair));
    }
}

}  // namespace warpbench
