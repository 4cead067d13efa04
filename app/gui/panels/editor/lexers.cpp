#include "panels/editor/lexers.hpp"

#include "support/text.hpp"
#include "widgets/theme.hpp"

#include <Qsci/qsciscintilla.h>

namespace warpbench::gui {
namespace {

constexpr const char* languageWords =
    "alignas alignof asm auto break case catch class concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do dynamic_cast else enum explicit extern false for friend goto if inline mutable "
    "namespace new noexcept nullptr operator private protected public reinterpret_cast requires return sizeof static "
    "static_assert static_cast struct switch template this throw true try typedef typename union using virtual "
    "volatile while __global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ __forceinline__ "
    "__noinline__ __launch_bounds__ __maxnreg__ __cluster_dims__ __grid_constant__ __align__";

constexpr const char* typeWords =
    "bool char double float int long short signed unsigned void size_t ptrdiff_t int8_t int16_t int32_t int64_t "
    "uint8_t uint16_t uint32_t uint64_t uintptr_t dim3 char2 char4 uchar2 uchar4 short2 short4 ushort2 ushort4 int2 "
    "int3 int4 uint2 uint3 uint4 longlong2 ulonglong2 float2 float3 float4 double2 double3 double4 half half2 __half "
    "__half2 __nv_bfloat16 __nv_bfloat162";

constexpr const char* builtinWords =
    "threadIdx blockIdx blockDim gridDim warpSize __syncthreads __syncthreads_and __syncthreads_count "
    "__syncthreads_or __syncwarp __threadfence __threadfence_block __threadfence_system __activemask __all_sync "
    "__any_sync __ballot_sync __match_any_sync __shfl_sync __shfl_down_sync __shfl_up_sync __shfl_xor_sync "
    "__reduce_add_sync __reduce_max_sync __reduce_min_sync __ldg __ldca __ldcg __ldcs __stcg __stcs __popc __clz __ffs "
    "__brev __byte_perm __umulhi __fdividef __expf __logf __sinf __cosf __powf __fmaf_rn __saturatef __float2half "
    "__half2float __float_as_int __float_as_uint __int_as_float __uint_as_float __builtin_assume __nanosleep "
    "atomicAdd atomicAnd atomicCAS atomicDec atomicExch atomicInc atomicMax atomicMin atomicOr atomicSub atomicXor "
    "clock64 make_float2 make_float4 make_int2 make_int4 fmaf fminf fmaxf fabsf sqrtf rsqrtf expf logf sinf cosf tanhf";

void applyBaseStyle(QsciLexer& lexer) {
    const QFont font = Appearance::instance().codeFont();
    lexer.setDefaultFont(font);
    lexer.setDefaultColor(theme().text);
    lexer.setDefaultPaper(theme().base);
    lexer.setFont(font);
    lexer.setColor(theme().text);
    lexer.setPaper(theme().base);
    lexer.setEolFill(false);
}

}  // namespace

CudaLexer::CudaLexer(QObject* parent) : QsciLexerCPP(parent) {
    setFoldCompact(false);
    setFoldComments(true);
}

const std::vector<std::string>& CudaLexer::words() {
    static const std::vector<std::string> all = [] {
        std::vector<std::string> list;
        for (const char* words : {builtinWords, languageWords, typeWords}) {
            for (const std::string_view word : split(words, ' ')) list.emplace_back(word);
        }
        return list;
    }();
    return all;
}

bool CudaLexer::isProse(int style) {
    return style == Comment || style == CommentLine || style == CommentDoc || style == CommentLineDoc ||
           style == DoubleQuotedString || style == SingleQuotedString || style == RawString || style == UnclosedString;
}

const char* CudaLexer::keywords(int set) const {
    // Scintilla keeps set 3 for the keywords of documentation comments, so the built-ins are set 4.
    switch (set) {
        case 1:
            return languageWords;
        case 2:
            return typeWords;
        case 4:
            return builtinWords;
        default:
            return nullptr;
    }
}

void CudaLexer::refreshProperties() {
    QsciLexerCPP::refreshProperties();
    // The lexer knows neither the flags nor __CUDA_ARCH__, so it would grey out the wrong branch of an #if.
    emit propertyChanged("lexer.cpp.track.preprocessor", "0");
}

void CudaLexer::applyTheme() {
    applyBaseStyle(*this);
    const auto paint = [this](const QColor& color, std::initializer_list<int> styles) {
        for (const int style : styles) setColor(color, style);
    };
    paint(theme().comment, {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword, CommentDocKeywordError,
                            PreProcessorComment, PreProcessorCommentLineDoc});
    paint(theme().string, {DoubleQuotedString, SingleQuotedString, RawString, UnclosedString});
    paint(theme().number, {Number, UserLiteral});
    paint(theme().keyword, {Keyword});
    paint(theme().type, {KeywordSet2});
    paint(theme().builtin, {GlobalClass});
    paint(theme().predicate, {PreProcessor});
    paint(theme().muted, {Operator});
}

QString PtxLexer::description(int style) const {
    return style <= static_cast<int>(TokenRole::comment) ? QString::number(style) : QString();
}

void PtxLexer::styleText(int start, int end) {
    const QByteArray text = editor()->bytes(start, end).left(end - start);
    startStyling(start);
    std::string_view rest(text.data(), static_cast<std::size_t>(text.size()));
    while (!rest.empty()) {
        const auto lineEnd = rest.find('\n');
        const auto line = lineEnd == std::string_view::npos ? rest : rest.substr(0, lineEnd + 1);
        for (const auto& token : tokenize(line, ListingLanguage::ptx)) {
            setStyling(static_cast<int>(token.text.size()), static_cast<int>(token.role));
        }
        rest.remove_prefix(line.size());
    }
}

void PtxLexer::applyTheme() {
    applyBaseStyle(*this);
    for (int style = 0; style <= static_cast<int>(TokenRole::comment); ++style) {
        setColor(theme().color(static_cast<TokenRole>(style)), style);
    }
}

}  // namespace warpbench::gui
