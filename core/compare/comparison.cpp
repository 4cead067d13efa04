#include "compare/comparison.hpp"

#include "compare/change_ranking.hpp"
#include "compare/kernel_pairing.hpp"
#include "compare/pair_traces.hpp"
#include "compare/signature_changes.hpp"
#include "compare/silenced_changes.hpp"
#include "compare/traffic_changes.hpp"
#include "compile/listings.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

constexpr int every_line = std::numeric_limits<int>::max();

/// Returns the lines that a kernel's own body is written on.
std::vector<DiffLine> body_of(const ComparedKernel& side) {
    const Listing& listing = side.ptx.listing;
    std::span<const PtxInstruction> instructions;
    if (!side.ptx_codes.empty()) instructions = side.ptx_codes.front()->instructions;
    int first = every_line;
    int last = 0;
    for (const PtxInstruction& instruction : instructions) {
        const Origin& origin = listing.origins[instruction.row->origin];
        if (origin.empty() || listing.files[origin.back().file] != side.file.native()) continue;
        first = std::min(first, origin.back().line);
        last = std::max(last, origin.back().line);
    }
    return source_lines(side.text(), first, last);
}

/// Maps A's lines to B's for two kernels of different names. The lines of their bodies are paired by `bodies`, and all
/// others, such as those of a helper that both inline, by `files`.
std::shared_ptr<const std::map<int, int>> partners_of(const ListingDiff& bodies, const ListingDiff& files) {
    auto partners = files.line_partners();
    for (const DiffLine& line : bodies.a) partners.erase(line.source_line);
    std::set<int> in_body_of_b;
    for (const DiffLine& line : bodies.b) in_body_of_b.insert(line.source_line);
    std::erase_if(partners, [&in_body_of_b](const auto& lines) { return in_body_of_b.contains(lines.second); });
    partners.merge(bodies.line_partners());
    return std::make_shared<const std::map<int, int>>(std::move(partners));
}

/// Holds what the pairs of one comparison have in common, and makes each part when it is first needed.
class SharedParts {
public:
    struct Files {
        std::shared_ptr<const ListingDiff> diff;
        std::shared_ptr<const std::map<int, int>> partners;
    };

    Result<const CubinIndex*> index_of(const std::string& cubin) {
        if (!cubins_.contains(&cubin)) {
            WB_TRY(image, read_elf(cubin));
            cubins_.try_emplace(&cubin, std::move(image));
        }
        return &cubins_.at(&cubin);
    }

    const Files& files(std::string_view a, std::string_view b) {
        Files& found = files_[{a.data(), b.data()}];
        if (!found.diff) {
            found.diff = std::make_shared<const ListingDiff>(DiffView::source, source_lines(a, 1, every_line),
                                                             source_lines(b, 1, every_line));
            found.partners = std::make_shared<const std::map<int, int>>(found.diff->line_partners());
        }
        return found;
    }

private:
    std::map<const std::string*, CubinIndex> cubins_;
    std::map<std::pair<const char*, const char*>, Files> files_;
};

void match_sources(KernelPair& pair, SharedParts& shared) {
    const ComparedKernel& a = *pair.a;
    const ComparedKernel& b = *pair.b;
    const auto& files = shared.files(a.text(), b.text());
    pair.source_diff = files.diff;
    pair.a_to_b = files.partners;
    pair.source_file = b.file;
    if (a.kernel.short_name != b.kernel.short_name) {
        pair.source_diff = std::make_shared<const ListingDiff>(DiffView::source, body_of(a), body_of(b));
        pair.a_to_b = partners_of(*pair.source_diff, *files.diff);
    } else if (const auto edited = edited_files(a.build, b.build); a.text() == b.text() && !edited.empty()) {
        pair.source_file = edited.front();
        pair.source_diff = shared.files(*a.build.text_of(edited.front()), *b.build.text_of(edited.front())).diff;
    }
}

/// Whether the cubin was made from this PTX. A compiled file may hold PTX for another target than its cubin's, or lack
/// the PTX of something that was linked into the cubin.
bool describes_cubin(const std::optional<PtxImage>& ptx, const Build& build) {
    if (!ptx || !ptx->missing.empty()) return false;
    return !build.modules || ptx->target == build.config.target.name();
}

void examine(KernelPair& pair) {
    pair.code = code_verdict(*pair.a, *pair.b);
    Verdict of_ptx = ptx_verdict(*pair.a, *pair.b);
    pair.ptx = of_ptx.kind;
    pair.ptx_reason = std::move(of_ptx.reason);
    const ComparedKernels sides = pair.sides();
    if (sides.has_sass())
        pair.sass_diff =
            std::make_shared<const ListingDiff>(DiffView::sass, sass_lines(*pair.a), sass_lines(*pair.b), *pair.a_to_b);
    pair.changes = main_changes(sides);
    explain_element_sizes(pair);
    if (auto change = name_change(pair)) pair.changes.push_back(std::move(*change));
    // Calls are told apart by name, so a renamed callee looks like one that only this side calls.
    if (pair.code.kind < VerdictKind::different)
        std::erase_if(pair.changes, [](const Change& change) { return change.id == FindingId::inlining; });
    if (pair.code.kind == VerdictKind::different && pair.sass_diff && pair.sass_diff->changed_rows() > 0) {
        std::ranges::move(detail_changes(sides, *pair.sass_diff), std::back_inserter(pair.changes));
    }
    std::ranges::move(traced_changes(pair), std::back_inserter(pair.changes));
    rank_changes(pair);
}

/// Whether a pair's SASS differs, and is short enough for its live registers to be counted quickly.
bool is_worth_counting(const KernelPair& pair) {
    constexpr std::size_t most_instructions = 5000;
    const ComparedKernels sides = pair.sides();
    if (pair.code.kind != VerdictKind::different || !sides.has_sass()) return false;
    return pair.sass_diff->changed_rows() > 0 && sides.code_a().instructions.size() <= most_instructions &&
           sides.code_b().instructions.size() <= most_instructions;
}

}  // namespace

std::shared_ptr<const ListingDiff> KernelPair::diff(DiffView view) const {
    if (view == DiffView::source) return source_diff;
    if (view == DiffView::sass) return sass_diff;
    return std::make_shared<const ListingDiff>(view, ptx_lines(*a), ptx_lines(*b), *a_to_b);
}

double KernelPair::changed_share() const {
    if (code.kind == VerdictKind::identical) return 0;
    if (!sass_diff || sass_diff->rows.empty()) return 1;
    return static_cast<double>(sass_diff->changed_rows()) / static_cast<double>(sass_diff->rows.size());
}

ComparedKernel compared_kernel_of(const Inspection& inspection, const CubinIndex& cubin, const Function& kernel,
                                  const std::optional<BlockShape>& shape, std::optional<PtxImage> ptx, PtxUse use) {
    const PtxImage* followed = ptx && use == PtxUse::followed ? &*ptx : nullptr;
    ComparedKernel side{*inspection.build,
                        kernel,
                        *inspection.ptx,
                        inspection.sass.get(),
                        kernel_image(*inspection.build, cubin, followed, inspection.sass.get(), kernel),
                        findings_of(inspection, kernel, shape)};
    if (const auto found = inspection.findings.find(kernel.name); found != inspection.findings.end()) {
        side.begins = found->second.place;
        std::ranges::copy(found->second.deliberate, std::back_inserter(side.findings));
    }
    if (ptx) {
        for (const PtxPart& part : ptx->parts) {
            if (const PtxCode* code = inspection.ptx->code_named(part.name)) side.ptx_codes.push_back(code);
        }
    }
    side.ptx_image = std::move(ptx);
    side.file = defining_file(*inspection.build, *inspection.ptx, kernel);
    const BlockShape block = shape.value_or(BlockShape{assumed_block_threads});
    if (const auto occupancy = occupancy_of(kernel, inspection.build->config.target, block))
        side.occupancy = *occupancy;
    return side;
}

Result<Comparison> compare(InspectionWithBlocks a, InspectionWithBlocks b, const PairingChoice& kernels,
                           const std::stop_token& stop) {
    const Build& build_a = *a.inspection.build;
    const Build& build_b = *b.inspection.build;
    Pairing pairing = pair_kernels(build_a, build_b, kernels);
    Comparison comparison{std::move(a),
                          std::move(b),
                          factors_between(build_a, build_b, kernels),
                          {},
                          std::move(pairing.only_a),
                          std::move(pairing.only_b)};
    for (const InspectionWithBlocks* inspected : {&comparison.a, &comparison.b}) {
        std::ranges::copy_if(inspected->caveats, std::back_inserter(comparison.caveats),
                             [&](const auto& caveat) { return std::ranges::count(comparison.caveats, caveat) == 0; });
    }

    for (const Build* build : {&build_a, &build_b}) {
        if (build->modules) std::ranges::copy(build->modules->unread, std::back_inserter(comparison.caveats));
    }
    if (build_a.is_before_link != build_b.is_before_link) {
        comparison.caveats.push_back(fmt::format("the figures of {} are from before the link, which may change them",
                                                 build_a.is_before_link ? 'A' : 'B'));
    }
    SharedParts shared;
    PtxIndex declarations_a(build_a);
    PtxIndex declarations_b(build_b);
    for (const auto& [kernel_a, kernel_b] : pairing.pairs) {
        if (stop.stop_requested()) return cancelled();
        // A side with no block size of its own takes the other's, so that the occupancies can be compared.
        const auto shape_a = comparison.a.shape_of(*kernel_a);
        const auto shape_b = comparison.b.shape_of(*kernel_b);
        WB_TRY(cubin_a, shared.index_of(build_a.cubin_of(*kernel_a)));
        WB_TRY(cubin_b, shared.index_of(build_b.cubin_of(*kernel_b)));
        const Inspection& in_a = comparison.a.inspection;
        const Inspection& in_b = comparison.b.inspection;
        auto ptx_a = declarations_a.image_of(kernel_a->name, *cubin_a);
        auto ptx_b = declarations_b.image_of(kernel_b->name, *cubin_b);
        if (!ptx_a || !ptx_b) {
            ptx_a.reset();
            ptx_b.reset();
        }
        const bool can_follow = describes_cubin(ptx_a, build_a) && describes_cubin(ptx_b, build_b);
        const PtxUse use = can_follow ? PtxUse::followed : PtxUse::only_compared;
        ComparedKernel side_a =
            compared_kernel_of(in_a, *cubin_a, *kernel_a, shape_a ? shape_a : shape_b, std::move(ptx_a), use);
        ComparedKernel side_b =
            compared_kernel_of(in_b, *cubin_b, *kernel_b, shape_b ? shape_b : shape_a, std::move(ptx_b), use);
        // More rules run on a source than on a compiled file, and their findings would look like changes. So both sides
        // keep only the findings that need no source.
        if (build_a.snapshot.traits().is_source != build_b.snapshot.traits().is_source) {
            for (ComparedKernel* side : {&side_a, &side_b})
                side->findings = code_only_findings(side->build, side->kernel, side->ptx, side->sass);
        }
        KernelPair pair{std::make_shared<const ComparedKernel>(std::move(side_a)),
                        std::make_shared<const ComparedKernel>(std::move(side_b)), !shape_a && !shape_b};
        match_sources(pair, shared);
        add_pair_traces(pair, comparison, stop);
        if (stop.stop_requested()) return cancelled();
        examine(pair);
        comparison.pairs.push_back(std::move(pair));
    }
    remove_silenced_changes(comparison);
    std::ranges::stable_sort(comparison.pairs, std::greater{},
                             [](const KernelPair& pair) { return std::pair(pair.code.kind, pair.changed_share()); });
    return comparison;
}

const KernelPair* Comparison::pair_with(Side side, const Function& function) const {
    const auto& kernels = of(side).inspection.build->kernels;
    // A copy of a device function is compared as part of its kernel.
    const auto holder = std::ranges::find(kernels, function.inside, &Function::name);
    const Function* kernel = holder != kernels.end() ? &*holder : find_counterpart(kernels, function);
    for (const KernelPair& pair : pairs) {
        if (&pair.of(side).kernel == kernel) return &pair;
    }
    return nullptr;
}

Result<> add_pressure_changes(Comparison& comparison, const CompileOptions& options, const std::stop_token& stop) {
    constexpr std::size_t most_pairs = 3;
    std::vector<KernelPair*> pairs;
    std::vector<std::string> sections_a;
    std::vector<std::string> sections_b;
    for (KernelPair& pair : std::span(comparison.pairs).first(std::min(comparison.pairs.size(), most_pairs))) {
        if (!is_worth_counting(pair)) continue;
        pairs.push_back(&pair);
        sections_a.push_back(pair.sides().code_a().section->name);
        sections_b.push_back(pair.sides().code_b().section->name);
    }

    // nvdisasm spends most of its time starting, so it runs once for each side, and once for two sides in one cubin.
    const Inspection& a = comparison.a.inspection;
    const Inspection& b = comparison.b.inspection;
    const bool share_a_cubin = !a.build->modules && a.build->cubin == b.build->cubin;
    if (share_a_cubin) std::ranges::copy(sections_b, std::back_inserter(sections_a));
    const auto live_a = count_live_registers_of_all(a.toolkit, *a.build, sections_a, options, stop);
    const auto live_b =
        share_a_cubin ? live_a : count_live_registers_of_all(b.toolkit, *b.build, sections_b, options, stop);
    if (stop.stop_requested()) return cancelled();
    if (!live_a || !live_b) return {};

    for (KernelPair* pair : pairs) {
        const ComparedKernels sides = pair->sides();
        const auto in_a = live_a->find(sides.code_a().section->name);
        const auto in_b = live_b->find(sides.code_b().section->name);
        if (in_a == live_a->end() || in_b == live_b->end()) continue;
        const Pressure pressure_a(sides.code_a(), in_a->second);
        const Pressure pressure_b(sides.code_b(), in_b->second);
        if (auto change = pressure_change(sides, pressure_a, pressure_b)) pair->changes.push_back(std::move(*change));
        rank_changes(*pair);
    }
    return {};
}

}  // namespace warpbench
