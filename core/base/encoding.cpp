// The text decoding of files.h, on top of iconv.
#include "core/base/files.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>

namespace warpglass {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

// `unit` is how many bytes to pass over at an invalid sequence.
std::string convert_to_utf8(std::string_view bytes, const char* encoding, std::size_t unit) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    std::string input(bytes);
    std::string output(input.size() * 3 + 4, '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t left = input.size();
    std::size_t room = output.size();
    while (iconv(converter, &from, &left, &to, &room) == static_cast<std::size_t>(-1) &&
           (errno == EILSEQ || errno == EINVAL)) {
        to = std::ranges::copy(replacement_character, to).out;
        room -= replacement_character.size();
        const std::size_t skipped = std::min(unit, left);
        from += skipped;
        left -= skipped;
    }
    iconv_close(converter);
    output.resize(output.size() - room);
    return output;
}

// The length of the well-formed sequence at the start of `bytes`, or 0 (Unicode, table 3-7).
std::size_t utf8_sequence_length(std::string_view bytes) {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
    if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) {
        return 0;
    }
    unsigned low = lead == 0xE0 ? 0xA0 : (lead == 0xF0 ? 0x90 : 0x80);
    unsigned high = lead == 0xED ? 0x9F : (lead == 0xF4 ? 0x8F : 0xBF);
    for (std::size_t i = 1; i < length; ++i, low = 0x80, high = 0xBF) {
        const auto next = static_cast<unsigned char>(bytes[i]);
        if (next < low || next > high) {
            return 0;
        }
    }
    return length;
}

std::string to_utf8(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        return valid_utf8(bytes.substr(3));
    }
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return convert_to_utf8(bytes, "UTF-16", 2);
    }
    // Without a mark, UTF-16 shows in the zero half of a first, ASCII, character.
    if (bytes.size() >= 2 && bytes.size() % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0)) {
        return convert_to_utf8(bytes, bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE", 2);
    }
    std::string text = valid_utf8(bytes);
    return text == bytes ? text : convert_to_utf8(bytes, "WINDOWS-1252", 1);
}

} // namespace

std::string valid_utf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const std::size_t length = utf8_sequence_length(bytes);
        text += length == 0 ? replacement_character : bytes.substr(0, length);
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

std::string decode_text(std::string_view bytes) {
    const std::string text = to_utf8(bytes);
    std::string result;
    result.reserve(text.size());
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r') {
            result += text[i];
        } else if (i + 1 == text.size() || text[i + 1] != '\n') {
            result += '\n';
        }
    }
    return result;
}

} // namespace warpglass
