// As on a GPU, each conversion is handed to the host's own printf, and one that is not understood
// is printed as it stands.
#include "core/sim/library/thread_call.h"

#include <cstdio>

namespace warpglass::sim {
namespace {

class Formatter {
public:
    Formatter(const ThreadCall& call, const std::string& format, Address arguments)
        : call_(call), format_(format), next_argument_(arguments) {}

    Formatted run() {
        while (at_ < format_.size()) {
            if (format_[at_] == '%') {
                convert();
            } else {
                out_.text += format_[at_++];
            }
        }
        return std::move(out_);
    }

private:
    static constexpr int longest_field = 1 << 16;

    // With no arguments at all, there is no buffer.
    template <typename T> T take_argument() {
        ++out_.arguments;
        if (next_argument_ == 0) {
            return T{};
        }
        next_argument_ = round_up(next_argument_, sizeof(T)) + sizeof(T);
        return call_.read<T>(next_argument_ - sizeof(T));
    }

    std::string take_any_of(const char* characters) {
        const std::size_t end =
            std::min(format_.find_first_not_of(characters, at_), format_.size());
        const std::size_t begin = std::exchange(at_, end);
        return format_.substr(begin, end - begin);
    }

    int take_count() {
        if (format_[at_] == '*') {
            ++at_;
            return std::clamp(take_argument<std::int32_t>(), -longest_field, longest_field);
        }
        int count = 0;
        for (const char digit : take_any_of("0123456789")) {
            count = std::min(count * 10 + (digit - '0'), longest_field);
        }
        return count;
    }

    template <typename T> void append(const std::string& conversion, T value) {
        const std::string whole = "%" + flags_ + "*.*" + conversion;
        const int length = std::snprintf(nullptr, 0, whole.c_str(), width_, precision_, value);
        std::string text(static_cast<std::size_t>(std::max(length, 0)), '\0');
        std::snprintf(text.data(), text.size() + 1, whole.c_str(), width_, precision_, value);
        out_.text += text;
    }

    void append_integer(const std::string& size, char kind) {
        if (size.find_first_of("lzjt") != std::string::npos) {
            append(std::string("ll") + kind, take_argument<long long>());
        } else {
            append((size == "h" || size == "hh" ? size : "") + kind, take_argument<int>());
        }
    }

    void append_text() {
        const auto address = take_argument<Address>();
        const std::size_t most = precision_ < 0 ? std::string::npos : precision_;
        append("s", (address != 0 ? call_.read_text(address, most) : "(null)").c_str());
    }

    void convert() {
        const std::size_t begin = at_++;
        flags_ = take_any_of("#0- +");
        width_ = take_count();
        precision_ = -1;
        if (format_[at_] == '.') {
            ++at_;
            precision_ = take_count();
        }
        const std::string size = take_any_of("hlzjtL");
        const char kind = at_ < format_.size() ? format_[at_++] : '?';
        if (std::string_view("diouxX").find(kind) != std::string_view::npos) {
            append_integer(size, kind);
        } else if (std::string_view("eEfFgGaA").find(kind) != std::string_view::npos) {
            append(std::string(1, kind), take_argument<double>());
        } else if (kind == 'c') {
            append("c", take_argument<int>());
        } else if (kind == 'p') {
            append("p", take_argument<void*>());
        } else if (kind == 's') {
            append_text();
        } else {
            out_.text += kind == '%' ? "%" : format_.substr(begin, at_ - begin);
        }
    }

    const ThreadCall& call_;
    const std::string& format_;
    Address next_argument_;
    std::size_t at_ = 0;
    std::string flags_;
    int width_ = 0;
    int precision_ = -1;
    Formatted out_;
};

} // namespace

Formatted format_text(const ThreadCall& call, const std::string& format, Address arguments) {
    return Formatter(call, format, arguments).run();
}

} // namespace warpglass::sim
