#pragma once

#include "model/source_kernel.hpp"
#include "parse/source/variables.hpp"

#include <deque>

namespace warpbench::cxx {

/// Goes through the user's code once, keeps track of what each name means, and collects the kernels and their launches.
/// The code has compiled, so this checks nothing. Each `read_` function that returns an index returns the one after
/// what it has read.
class CodeReader {
public:
    CodeReader(const Tokens& tokens, Variables& variables) : tokens_(tokens), variables_(variables) {}

    SourceKernels read();

private:
    struct Body {
        Range range;
        Scope* scope = nullptr;
    };

    // declarations.cpp
    std::size_t read_declaration(Range rest, Scope& scope);
    std::size_t read_namespace(Range rest, Scope& scope);
    std::size_t read_using(Range rest, Scope& scope);
    std::size_t read_template(Range rest, Scope& scope);
    std::size_t read_record(Range rest, std::size_t brace, Scope& scope);
    Type read_class(Range head, std::string_view name, Scope& scope);
    Type read_enum(Range head, std::string_view name, Scope& scope);
    /// Returns false if the range is no declaration of variables.
    bool read_variables(Range range, Scope& scope);
    void read_declarators(Range range, const Type& base, Scope& scope);
    void read_aliases(Range range, const Type& base, Scope& scope);

    // functions.cpp
    std::size_t read_function_or_variables(Range rest, Scope& scope);
    void read_function(Range head, std::size_t parenthesis, Scope& scope);
    Scope& surroundings_of(std::size_t name, Scope& scope);

    // statements.cpp
    void read_all(Range range, Scope& scope);
    std::size_t read_statement(Range rest, Scope& scope);
    std::size_t read_in_block(Range rest, Scope& scope);
    std::size_t read_control(Range rest, Scope& scope);
    bool read_assignment(Range range, Scope& scope);
    void read_host_words(std::size_t up_to, Scope& scope);
    void let_all_escape(Scope& block);
    /// Counts the steps of work that may repeat for each statement, which could take quadratic time. Once there are too
    /// many, it returns false, and no launch site will be reported.
    bool spend(std::size_t steps);
    Scope& new_scope(Scope& parent, Scope::Kind kind = Scope::Kind::block);

    // launch_sites.cpp
    void read_uses(Range range, Scope& scope);
    std::size_t read_lambda(std::size_t bracket, Scope& scope);
    void read_kernel_use(Range name, const std::string& kernel, Scope& scope);
    void read_launch(std::size_t chevrons, Scope& scope, LaunchSite& site);

    const Tokens& tokens_;
    Variables& variables_;
    SourceKernels kernels_;
    std::deque<Scope> scopes_;
    std::vector<Body> member_bodies_;  ///< They are read at the end of their class, as they may use any member.
    std::size_t host_words_read_ = 0;  ///< the first token whose `Tokens::host_words` have not been read
    std::size_t steps_spent_ = 0;
    int open_classes_ = 0;
    int depth_ = 0;
    bool has_skipped_code_ = false;
};

}  // namespace warpbench::cxx
