#include "parse/pairing.hpp"

#include "parse/names.hpp"

#include <array>
#include <map>

namespace warpbench {
namespace {

/// The names by which a function is recognised, from the strictest to the loosest.
enum class PairingKey : std::uint8_t { stable, mangled, signature, short_name };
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
    for (const PairingKey key : pairing_keys) {
        std::map<std::string, Namesakes> by_name;
        for (const Function& function : a) {
            if (!partner_of.contains(&function)) by_name[key_of(function, key)].a.push_back(&function);
        }
        for (const Function& function : b) {
            if (!partner_of.contains(&function)) by_name[key_of(function, key)].b.push_back(&function);
        }
        for (const auto& [name, namesakes] : by_name) {
            if (namesakes.a.size() != 1 || namesakes.b.size() != 1) continue;
            partner_of[namesakes.a.front()] = namesakes.b.front();
            partner_of[namesakes.b.front()] = namesakes.a.front();
        }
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
