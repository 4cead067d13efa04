#include "parse/pairing.hpp"

#include "names/names.hpp"

#include <array>
#include <map>

namespace warpbench {
namespace {

/// The names by which a function is recognised, from the strictest to the loosest.
enum class PairingKey : std::uint8_t { stable, mangled, signature, short_name, without_origin };
constexpr std::array pairing_keys{PairingKey::stable, PairingKey::mangled, PairingKey::signature,
                                  PairingKey::short_name};

std::string key_of(const Function& function, PairingKey key) {
    switch (key) {
        case PairingKey::stable:
            return function.stable_name;
        case PairingKey::mangled:
            return function.name;
        case PairingKey::signature:
            // This stays the same when the function moves into an anonymous namespace.
            return source_name(function.stable_name);
        case PairingKey::without_origin:
            return std::string(without_origin(function.stable_name));
        case PairingKey::short_name:
            break;
    }
    return function.short_name;
}

/// The functions of each side that have one name.
struct Namesakes {
    std::vector<const Function*> a;
    std::vector<const Function*> b;
};

}  // namespace

Pairing pair_by_name(std::span<const Function> a, std::span<const Function> b) {
    std::map<const Function*, const Function*> partner_of;
    const auto unpaired_by = [&](PairingKey key) {
        std::map<std::string, Namesakes> by_name;
        for (const Function& function : a) {
            if (!partner_of.contains(&function)) by_name[key_of(function, key)].a.push_back(&function);
        }
        for (const Function& function : b) {
            if (!partner_of.contains(&function)) by_name[key_of(function, key)].b.push_back(&function);
        }
        return by_name;
    };
    const auto pair_in_order = [&partner_of](const Namesakes& namesakes) {
        for (std::size_t i = 0; i < namesakes.a.size(); ++i) {
            partner_of[namesakes.a[i]] = namesakes.b[i];
            partner_of[namesakes.b[i]] = namesakes.a[i];
        }
    };
    for (const PairingKey key : pairing_keys) {
        for (const auto& [name, namesakes] : unpaired_by(key)) {
            if (namesakes.a.size() == 1 && namesakes.b.size() == 1) pair_in_order(namesakes);
        }
    }
    // Linking or stripping the same objects renames their modules, and keeps their order.
    for (const auto& [name, namesakes] : unpaired_by(PairingKey::without_origin)) {
        if (namesakes.a.size() == namesakes.b.size()) pair_in_order(namesakes);
    }
    Pairing pairing;
    for (const Function& function : a) {
        if (!partner_of.contains(&function)) pairing.only_a.push_back(&function);
    }
    for (const Function& function : b) {
        if (const auto found = partner_of.find(&function); found != partner_of.end()) {
            pairing.pairs.emplace_back(found->second, &function);
        } else {
            pairing.only_b.push_back(&function);
        }
    }
    return pairing;
}

const Function* find_counterpart(std::span<const Function> functions, const Function& function) {
    for (const PairingKey key : pairing_keys) {
        const std::string wanted = key_of(function, key);
        std::vector<const Function*> found;
        for (const Function& each : functions) {
            if (key_of(each, key) == wanted) found.push_back(&each);
        }
        if (found.size() == 1) return found.front();
    }
    return nullptr;
}

std::vector<Function> names_of_stored(std::span<const SweptKernel> kernels) {
    std::vector<Function> functions;
    functions.reserve(kernels.size());
    for (const SweptKernel& kernel : kernels) {
        Function function = named_function(kernel.name);
        // A file that has no stable names gets them from the mangled ones.
        if (!kernel.stable_name.empty()) {
            function.stable_name = kernel.stable_name;
            function.short_name = kernel.short_name;
        }
        functions.push_back(std::move(function));
    }
    tell_kernels_apart(functions);
    return functions;
}

}  // namespace warpbench
