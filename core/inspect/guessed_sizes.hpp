#pragma once

#include "inspect/code_needs.hpp"
#include "inspect/source_launch.hpp"
#include "project/project.hpp"

namespace warpbench {

/// All that a guess of a kernel's launch rests on.
struct GuessBasis {
    const Build& build;
    const Function& kernel;
    const Signature& signature;
    const CodeNeeds& needs;
    const SourceLaunch& site;
};

/// The sizes of a guessed launch, as new parameters of the project.
struct GuessedSizes {
    ParameterExpressions parameters{};
    std::map<std::string, std::string> by_name{};  ///< the launch's parameter for each of the kernel's sizes
    std::string length{};                          ///< the parameter that a grid of one dimension covers
    std::string width{};                           ///< the parameter that x covers in a grid of two
    std::string height{};                          ///< the parameter that y covers in a grid of two
    std::string element_count{};                   ///< the expression for the number of elements in a buffer
};

GuessedSizes guess_sizes(const GuessBasis& basis, const Project& project);

bool is_whole_number(const Declaration& declared);

template <class IsTaken>
std::string unused_name(const std::string& wanted, IsTaken is_taken) {
    std::string name = wanted;
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{}_{}", wanted, number);
    return name;
}

}  // namespace warpbench
