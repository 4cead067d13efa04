#pragma once

#include "support/descriptor.hpp"

#include <string>

namespace warpbench {

/// While it exists, catches what the driver prints for kernels: printf on descriptor 1, a failed assert on 2. Sent in
/// a message, that text cannot be mixed with a login's or arrive after the run that it belongs to.
class PrintedText {
public:
    PrintedText();
    PrintedText(const PrintedText&) = delete;
    PrintedText& operator=(const PrintedText&) = delete;
    ~PrintedText();

    /// Returns what has been printed since the last call, cut to a bound.
    std::string take() const;

private:
    Descriptor file_;
    Descriptor errors_;
};

}  // namespace warpbench
