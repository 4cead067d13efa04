#pragma once

#include "support/descriptor.hpp"

#include <string>

namespace warpbench {

/// While it exists, catches what the driver prints for kernels: printf on descriptor 1, a failed assert on 2. The
/// text is then sent in a message. On standard error, it could be mixed with what ssh or a login script prints, or
/// arrive after the run that it belongs to.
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
