#include "app/gui/editor/cuda_lexer.h"

#include "app/gui/theme/theme.h"

#include <Qsci/qsciabstractapis.h>

namespace warpglass::gui {
namespace {

constexpr const char* language_words =
    "alignas alignof auto bool break case catch char class const const_cast constexpr continue "
    "decltype default delete do double else enum explicit extern false float for friend goto if "
    "inline int long namespace new noexcept nullptr operator private protected public "
    "reinterpret_cast return short signed size_t sizeof static static_assert static_cast struct "
    "switch template this throw true try typedef typename union unsigned using virtual void "
    "volatile while int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

constexpr const char* cuda_words =
    "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ "
    "__forceinline__ __launch_bounds__ threadIdx blockIdx blockDim gridDim warpSize dim3 int2 int3 "
    "int4 uint2 uint3 uint4 uchar3 uchar4 float2 float3 float4 double2 half __syncthreads "
    "__syncwarp __threadfence __threadfence_block __activemask __ballot_sync __all_sync __any_sync "
    "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __popc __ldg atomicAdd atomicSub "
    "atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr atomicXor "
    "cudaMalloc cudaMallocManaged cudaMallocHost cudaMallocPitch cudaHostAlloc cudaFree "
    "cudaFreeHost cudaMemcpy cudaMemcpy2D cudaMemcpyAsync cudaMemcpyToSymbol cudaMemcpyFromSymbol "
    "cudaMemset cudaMemsetAsync cudaMemcpyHostToDevice cudaMemcpyDeviceToHost "
    "cudaMemcpyDeviceToDevice cudaMemcpyDefault cudaDeviceSynchronize cudaDeviceReset "
    "cudaDeviceSetLimit cudaDeviceGetLimit cudaLimitDevRuntimePendingLaunchCount "
    "cudaLimitMallocHeapSize cudaGetLastError cudaPeekAtLastError cudaGetErrorName "
    "cudaGetErrorString cudaError_t cudaSuccess cudaDeviceProp cudaGetDeviceProperties "
    "cudaGetDeviceCount cudaSetDevice cudaStream_t cudaStreamCreate cudaStreamCreateWithFlags "
    "cudaStreamNonBlocking cudaStreamSynchronize cudaStreamWaitEvent cudaStreamDestroy cudaEvent_t "
    "cudaEventCreate cudaEventRecord cudaEventSynchronize cudaEventElapsedTime cudaEventDestroy";

// QsciAPIs would do, but it prepares its list on a thread, and offers nothing until then.
class CudaCompletions : public QsciAbstractAPIs {
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override {
        static const QStringList words = QString(cuda_words).split(' ');
        for (const QString& word : words) {
            if (!context.isEmpty() && word.startsWith(context.back())) {
                list << word;
            }
        }
    }

    QStringList callTips(const QStringList& /*context*/, int /*commas*/,
                         QsciScintilla::CallTipsStyle /*style*/, QList<int>& /*shifts*/) override {
        return {};
    }
};

} // namespace

CudaLexer::CudaLexer(QObject* parent) : QsciLexerCPP(parent) {
    setDefaultFont(CudaLexer::defaultFont(Default));
    setDefaultColor(theme().text);
    setDefaultPaper(theme().card);
    setAPIs(new CudaCompletions(this));
}

const char* CudaLexer::keywords(int set) const {
    if (set == 1) {
        return language_words;
    }
    return set == 2 ? cuda_words : nullptr;
}

QColor CudaLexer::defaultColor(int style) const {
    // Code that #if leaves out has styles of its own, but the lexer cannot know nvcc's defines.
    switch (style % InactiveDefault) {
    case Comment:
    case CommentLine:
    case CommentDoc:
    case CommentLineDoc:
        return theme().comment;
    case Number:
        return theme().number;
    case Keyword:
    case PreProcessor:
        return theme().keyword;
    case KeywordSet2:
        return theme().cuda;
    case DoubleQuotedString:
    case SingleQuotedString:
    case RawString:
    case UnclosedString:
        return theme().string;
    default:
        return theme().text;
    }
}

QColor CudaLexer::defaultPaper(int /*style*/) const {
    return theme().card;
}

QFont CudaLexer::defaultFont(int /*style*/) const {
    // Scintilla reads only a size in points.
    QFont font(code_font(1).family());
    font.setPointSize(10);
    return font;
}

} // namespace warpglass::gui
