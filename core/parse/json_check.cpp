#include "parse/json_check.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

using Json = nlohmann::json;

/// The library copies and compares values by recursion, so deep nesting would overflow the stack.
constexpr std::size_t max_json_depth = 64;
/// An object that keeps its keys in order searches them all for each new one, so loading it takes quadratic time.
constexpr std::size_t max_json_keys = 1000;

/// Stops at the first fault, and builds nothing.
class JsonChecker : public Json::json_sax_t {
public:
    JsonChecker(std::string_view text, JsonKeys keys) : text_(text), checks_keys_(keys == JsonKeys::checked) {}

    std::string fault;  ///< The message, which is to follow the file's name.

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (!checks_keys_) return true;
        // The library would keep only the last value, and an update of the file would drop the other for good.
        if (!keys_.back().insert(name).second)
            fault = fmt::format(" is damaged: an object has the key '{}' twice", printable(name.substr(0, 200)));
        if (keys_.back().size() > max_json_keys)
            fault = fmt::format(" is damaged: an object has more than {} keys", max_json_keys);
        return fault.empty();
    }

    bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const Json::exception& error) override {
        const auto line = 1 + std::ranges::count(text_.substr(0, std::min(bytes_read, text_.size()) - 1), '\n');
        const auto said = after(error.what(), "] ");
        const auto reason = before(contains(said, " - ") ? after(said, " - ") : said, "; last read");
        fault = fmt::format(" is {} at line {}: {}", bytes_read > text_.size() ? "cut short" : "not valid JSON", line,
                            printable(reason.substr(0, 200)));
        return false;
    }

private:
    bool enter() {
        keys_.emplace_back();
        if (keys_.size() > max_json_depth)
            fault = fmt::format(" is damaged: it is nested more than {} deep", max_json_depth);
        return fault.empty();
    }

    bool leave() {
        keys_.pop_back();
        return true;
    }

    std::string_view text_;
    bool checks_keys_;
    std::vector<std::set<std::string>> keys_;  ///< the keys so far in each open object or array
};

}  // namespace

Result<> check_json(std::string_view text, const fs::path& path, JsonKeys keys) {
    JsonChecker checker(text, keys);
    if (Json::sax_parse(text, &checker)) return {};
    return fail(ErrorKind::bad_input, "{}{}", path.string(), checker.fault);
}

}  // namespace warpbench
