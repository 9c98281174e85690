#include "core/recording/file.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/recording/containers.h"
#include "core/recording/schema.h"
#include "core/recording/validate.h"

#include <nlohmann/json.hpp>
#include <zstd.h>

#include <cstring>
#include <fstream>
#include <memory>

namespace warpglass {
namespace {

using Json = nlohmann::json;

constexpr std::string_view magic = "WARPGLASS-REC\r\n\x1a";
constexpr std::size_t header_bytes = magic.size() + sizeof recording_format;
constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{2} << 30U;
constexpr int most_nesting = 16;

template <typename T>
constexpr bool is_scalar =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>;

template <typename T> Json to_tree(const T& value) {
    if constexpr (is_scalar<T>) {
        return value;
    } else if constexpr (is_plain_vector<T>) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(value.data());
        return Json::binary(Bytes(bytes, bytes + value.size() * sizeof value[0]));
    } else if constexpr (is_vector<T>) {
        Json list = Json::array();
        for (const auto& element : value) {
            list.push_back(to_tree(element));
        }
        return list;
    } else if constexpr (is_map<T>) {
        Json pairs = Json::array();
        for (const auto& [key, element] : value) {
            pairs.push_back(Json::array({to_tree(key), to_tree(element)}));
        }
        return pairs;
    } else if constexpr (is_optional<T>) {
        return value ? to_tree(*value) : Json();
    } else {
        Json object = Json::object();
        fields([&](const char* name, const auto& field) { object[name] = to_tree(field); }, value);
        return object;
    }
}

template <typename T> void from_tree(const Json& tree, T& value) {
    if constexpr (is_scalar<T>) {
        tree.get_to(value);
    } else if constexpr (is_plain_vector<T>) {
        const Json::binary_t& bytes = tree.get_binary();
        value.resize(bytes.size() / sizeof value[0]);
        std::copy_n(bytes.data(), value.size() * sizeof value[0],
                    reinterpret_cast<std::uint8_t*>(value.data()));
    } else if constexpr (is_vector<T>) {
        for (const Json& element : tree) {
            from_tree(element, value.emplace_back());
        }
    } else if constexpr (is_map<T>) {
        for (const Json& pair : tree) {
            from_tree(pair.at(1), value[pair.at(0).get<typename T::key_type>()]);
        }
    } else if constexpr (is_optional<T>) {
        if (!tree.is_null()) {
            from_tree(tree, value.emplace());
        }
    } else {
        const auto read_field = [&](const char* name, auto& field) {
            if (const auto found = tree.find(name); found != tree.end()) {
                from_tree(*found, field);
            }
        };
        fields(read_field, value);
    }
}

// The CBOR reader recurses, so nesting has to be refused while it is read.
class ShallowTreeBuilder : public nlohmann::detail::json_sax_dom_parser<Json> {
public:
    using json_sax_dom_parser::json_sax_dom_parser;

    bool start_object(std::size_t size) {
        return descend() && json_sax_dom_parser::start_object(size);
    }
    bool start_array(std::size_t size) {
        return descend() && json_sax_dom_parser::start_array(size);
    }
    bool end_object() { return --depth_ >= 0 && json_sax_dom_parser::end_object(); }
    bool end_array() { return --depth_ >= 0 && json_sax_dom_parser::end_array(); }

private:
    bool descend() { return ++depth_ <= most_nesting; }

    int depth_ = 0;
};

std::string pack(const Bytes& bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error(ZSTD_getErrorName(size));
    }
    packed.resize(size);
    return packed;
}

Bytes unpack(std::string_view packed) {
    const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN) {
        throw InputError("its contents are missing or damaged");
    }
    if (size > most_unpacked_bytes) {
        throw InputError("it unpacks to more than the limit of 2 GiB");
    }
    Bytes bytes(size);
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) {
        throw InputError("it is cut short or damaged");
    }
    return bytes;
}

Recording parse_recording(std::string_view file) {
    if (!file.starts_with(magic) || file.size() < header_bytes) {
        throw InputError("it is not a Warpglass recording");
    }
    std::uint32_t format = 0;
    std::memcpy(&format, file.data() + magic.size(), sizeof format);
    if (format > recording_format) {
        throw InputError("it has format " + std::to_string(format) +
                         ", and this Warpglass reads up to " + std::to_string(recording_format) +
                         ": a newer Warpglass can open it");
    }
    Recording recording;
    try {
        Json tree;
        ShallowTreeBuilder builder(tree);
        if (!Json::sax_parse(unpack(file.substr(header_bytes)), &builder,
                             Json::input_format_t::cbor) ||
            !tree.is_object()) {
            throw InputError("its contents are not those of a recording");
        }
        from_tree(tree, recording);
    } catch (const Json::exception& error) {
        throw InputError(std::string("its contents are damaged: ") + error.what());
    }
    validate(recording);
    recording.replay = true;
    return recording;
}

} // namespace

void save_recording(const Recording& recording, const std::filesystem::path& path) {
    std::string file(magic);
    file.append(reinterpret_cast<const char*>(&recording_format), sizeof recording_format);
    write_file(path, file + pack(Json::to_cbor(to_tree(recording))));
}

Recording load_recording(const std::filesystem::path& path) {
    const std::string file = read_file(path);
    try {
        return parse_recording(file);
    } catch (const InputError& error) {
        throw InputError("cannot open " + path.string() + ": " + error.what());
    }
}

bool is_recording(const std::filesystem::path& path) {
    std::string start(magic.size(), '\0');
    std::ifstream(path, std::ios::binary)
        .read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == magic;
}

} // namespace warpglass
