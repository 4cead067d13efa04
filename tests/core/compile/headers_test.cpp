#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "parse/binary/elf_image.hpp"
#include "parse/source/lookalikes.hpp"

#include <set>

namespace warpbench::test {
namespace {

/// The code and the strings, which hold __FILE__. The line table has the files' times.
std::string code_of(const Build& build) {
    if (!build.ok()) return build.first_error().message;
    std::string code;
    for (const auto& section : must(read_elf(build.cubin)).sections) {
        if (section.name.starts_with(".text") || section.name.starts_with(".nv.global"))
            code.append(section.name).append(section.bytes);
    }
    return code;
}

class Headers : public Sandbox {
protected:
    static std::string header(int value) {
        return fmt::format(
            "#pragma once\n#include <cassert>\n__device__ inline int value(int x) {{ assert(x); return {}; }}\n",
            value);
    }

    static Build build(const fs::path& source, const FileTexts& unsaved, const std::vector<std::string>& flags = {}) {
        Snapshot snapshot{source, must(read_file(source))};
        snapshot.headers = unsaved;
        return must(compile(toolkit(), snapshot, {.flags = flags}));
    }

    const std::string kernel = "__global__ void k(int* p) { *p = value(*p); }\n";
};

TEST_F(Headers, UnsavedTextGivesTheBuildThatSavingItWould) {
    const fs::path edited = write("lib, 'x'/deep/value.cuh", header(1));
    write("lib, 'x'/all.cuh", "#include \"deep/value.cuh\"\n");
    write("src/near.cuh", "#include \"../lib, 'x'/all.cuh\"\n");
    fs::create_directory_symlink("lib, 'x'/deep", work / "linked");
    fs::create_symlink(edited, work / "src/alias.cuh");
    const std::string lib = work / "lib, 'x'";
    for (const auto& [include, flags] : std::vector<std::pair<std::string, std::vector<std::string>>>{
             {"#include \"near.cuh\"", {}},
             {"#include <all.cuh>", {"-I", lib}},
             {"#include <all.cuh>", {"-isystem", lib}},
             {"#include <value.cuh>\n#include \"near.cuh\"", {"-I../linked"}},
             {"#include \"value.cuh\"", {"-Xcompiler", "-iquote" + (work / "linked").string()}},
             {"#include \"alias.cuh\"", {}},
             {"#define NAME \"near.cuh\"\n#include NAME", {}},
             {"", {"-include", "near.cuh"}}}) {
        SCOPED_TRACE(include);
        const fs::path source = write("src/k.cu", include + '\n' + kernel);
        write(edited, header(1));
        const Build saved = build(source, {}, flags);
        const Build unsaved = build(source, {{edited, {header(2)}}}, flags);
        ASSERT_EQ(must(read_file(edited)), header(1));
        ASSERT_TRUE(unsaved.ok()) << code_of(unsaved);
        EXPECT_THAT(unsaved.ptx, Not(HasSubstr("mirror")));
        write(edited, header(2));
        EXPECT_EQ(code_of(unsaved), code_of(build(source, {}, flags)));
        EXPECT_NE(code_of(unsaved), code_of(saved));
        EXPECT_FALSE(headers_are_unchanged(saved));
        EXPECT_EQ(code_of(must(compile(toolkit(), snapshot_as_built(saved), saved.config))), code_of(saved));
    }
    EXPECT_THAT(temporary_files(), IsEmpty());
}

TEST_F(Headers, ErrorsInUnsavedTextAreAtItsOwnPathAndColumn) {
    const fs::path edited = write("inc/value.cuh", header(1));
    const fs::path source = write("k.cu", "\n#include <value.cuh>\n" + kernel);
    for (const auto& [text, column] :
         {std::pair{"\n\nint    x =  nothing;\n", 13}, std::pair{"\n\n#include \"gone.h\"\n", 10}}) {
        const Diagnostic error = build(source, {{edited, {text}}}, {"-Iinc"}).diagnostics.at(0);
        EXPECT_EQ(std::tuple(error.file, error.line, error.column, error.source_line),
                  std::tuple(edited.string(), 3, column, 2));
    }
}

TEST_F(Headers, UnsavedTextThatCannotBeUsedIsNeverIgnored) {
    const fs::path edited = write("value.cuh", header(1));
    Snapshot snapshot{work / "k.cu", fmt::format("#define NAME \"{}\"\n#include NAME\n{}", edited.string(), kernel)};
    snapshot.headers[edited] = {header(2)};
    EXPECT_THAT(error_of(compile(toolkit(), snapshot, {})),
                HasSubstr("value.cuh is included through CPATH or a macro"));
}

TEST_F(Headers, EveryEncodingGivesTheSameBuild) {
    const fs::path source = write("k.cu", "#include \"outer.CUH\"\n" + kernel);
    std::set<std::string> codes;
    for (const Encoding encoding :
         {Encoding::utf8, Encoding::utf8_bom, Encoding::utf16_le, Encoding::utf16_be, Encoding::latin1}) {
        write("outer.CUH", must(encode_text("// caf\u00E9\r\n#include \"value.cuh\"\r\n", encoding)));
        write("value.cuh", must(encode_text(replace_all(header(1), "\n", "\r\n"), encoding)));
        const Build made = build(source, {});
        EXPECT_THAT(made.diagnostics, IsEmpty()) << to_string(encoding);
        codes.insert(code_of(made));
    }
    EXPECT_EQ(codes.size(), 1);
}

TEST_F(Headers, PastedCharactersAreNamedAndReplacingThemBuilds) {
    const std::string pasted =
        "#include \u201Cvalue.cuh\u201D\n// \u201Cstays\u201D\u00A0\n"
        "__global__\u00A0void k(int* p) { printf(\u201Cit\u2019s // %d\u201D, *p \u2013 1); puts(\"\u2013\u201D\"); "
        "}\n";
    const std::string plain =
        "#include \"value.cuh\"\n// \u201Cstays\u201D\u00A0\n"
        "__global__ void k(int* p) { printf(\"it\u2019s // %d\", *p - 1); puts(\"\u2013\u201D\"); }\n";
    EXPECT_EQ(with_plain_characters(pasted, TextKind::code), plain);
    EXPECT_EQ(with_plain_characters("f(\"half\u201D);\n", TextKind::code), "f(\"half\");\n");

    const Build failed = build_text(work / "k.cu", pasted);
    ASSERT_EQ(failed.diagnostics.size(), 2);
    EXPECT_THAT(
        failed.diagnostics[1].message,
        HasSubstr("a non-breaking space (U+00A0), a curly quote (U+201C), a curly quote (U+201D) and an en dash"));
    EXPECT_EQ(std::pair(failed.diagnostics[1].line, failed.diagnostics[1].column), std::pair(3, 11));
    EXPECT_EQ(failed.diagnostics[0].fix.kind, Fix::Kind::plain_characters);

    write("value.cuh", must(encode_text("int\u00A0x;\n", Encoding::latin1)));
    const Diagnostic in_header = build_text(work / "k.cu", "#include \"value.cuh\"\n").diagnostics.at(0);
    EXPECT_EQ(in_header.file, work / "value.cuh");
    EXPECT_THAT(in_header.message, HasSubstr("non-breaking space"));
}

}  // namespace
}  // namespace warpbench::test
