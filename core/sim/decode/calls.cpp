// Lowering's calls and parameters.
#include "core/sim/decode/lowering.h"
#include "core/sim/instructions/handlers.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/library/library_call.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

// Inlining recurses on the stack of the learner's thread.
constexpr unsigned deepest_inlining = 40;

Width width_for(unsigned bytes) {
    return bytes == 8 ? Width::wide : Width::narrow;
}

void check_inside(std::int64_t offset, unsigned bytes, std::uint64_t size) {
    if (offset < 0 || offset % bytes != 0 ||
        static_cast<std::uint64_t>(offset) + bytes > round_up(size, 16)) {
        throw NotSupported{"an access outside a parameter"};
    }
}

} // namespace

struct Lowering::CallOperands {
    Storage* result = nullptr;
    const ptx::Operand* target = nullptr;
    std::vector<Storage> arguments;
};

Lowering::Storage& Lowering::storage_of(const ptx::Operand& operand) {
    if (operand.kind != ptx::Operand::Kind::variable ||
        function().variables[operand.index].space != ptx::StateSpace::param) {
        throw NotSupported{};
    }
    return storage_[operand.index];
}

Value Lowering::load_from(const Storage& storage, std::int64_t offset, unsigned bytes) {
    check_inside(offset, bytes, storage.bytes);
    if (storage.in_frame) {
        return load_from_frame(code(), *storage.in_frame + static_cast<std::uint32_t>(offset),
                               bytes);
    }
    Value merged = code().wide(0);
    for (const Piece& piece : storage.pieces) {
        if (piece.offset == offset && piece.bytes >= bytes) {
            return resize(code(), piece.value, ptx::Type::u32, width_for(bytes));
        }
        if (piece.offset < offset + bytes && offset < piece.offset + piece.bytes) {
            merged = merge_bytes(code(), merged, piece.value, piece.bytes,
                                 static_cast<int>(piece.offset - offset));
        }
    }
    return resize(code(), merged, ptx::Type::u32, width_for(bytes));
}

Value Lowering::load_parameter(const ptx::Operand& address, unsigned skip, unsigned bytes) {
    const ptx::Operand& name = address.parts.front();
    const Storage& storage = storage_of(name);
    if (function().is_kernel && name.index < function().parameter_count) {
        check_inside(address.value + skip, bytes, storage.bytes);
        return code().bank().input(GridInput::Source::arguments,
                                   function().variables[name.index].offset + address.value + skip,
                                   bytes);
    }
    return load_from(storage, address.value + skip, bytes);
}

void Lowering::store_parameter(const ptx::Operand& address, unsigned skip, unsigned bytes,
                               Value value) {
    Storage& storage = storage_of(address.parts.front());
    const std::int64_t offset = address.value + skip;
    check_inside(offset, bytes, storage.bytes);
    if (storage.in_frame) {
        store_to_frame(code(), *storage.in_frame + static_cast<std::uint32_t>(offset), bytes,
                       value);
        return;
    }
    auto piece = std::find_if(storage.pieces.begin(), storage.pieces.end(), [&](const Piece& each) {
        return each.offset == offset && each.bytes == bytes;
    });
    if (piece == storage.pieces.end()) {
        piece = storage.pieces.insert(piece, {offset, bytes, code().new_register(value.width)});
    }
    code().move(piece->value, value);
}

void Lowering::spill(const Storage& storage, std::uint32_t to) {
    if (storage.in_frame) { // the result of a real call, passed straight on
        throw NotSupported{};
    }
    for (const Piece& piece : storage.pieces) {
        store_to_frame(code(), to + static_cast<std::uint32_t>(piece.offset), piece.bytes,
                       piece.value);
    }
}

void Lowering::receive_in_frame() {
    const ptx::Function& callee = function();
    if (callee.result_count == 0) {
        reserve_frame(argument_room(0), 1);
    }
    for (std::uint32_t i = 0; i < callee.result_count + callee.parameter_count; ++i) {
        storage_[i].in_frame = reserve_frame(argument_room(storage_[i].bytes), 1);
    }
}

Lowering::CallOperands Lowering::call_operands() {
    CallOperands call;
    std::size_t next = 0;
    if (operand(0).kind == ptx::Operand::Kind::list) {
        const std::vector<ptx::Operand>& results = operand(next++).parts;
        if (results.size() > 1) {
            throw NotSupported{};
        }
        call.result = results.empty() ? nullptr : &storage_of(results.front());
    }
    call.target = &operand(next++);
    if (next < operand_count()) {
        for (const ptx::Operand& argument : operand(next).parts) {
            call.arguments.push_back(storage_of(argument));
        }
    }
    return call;
}

bool Lowering::can_inline(const Symbol& callee, const CallOperands& call) const {
    unsigned depth = 0;
    for (const Lowering* outer = this; outer != nullptr; outer = outer->caller_, ++depth) {
        if (&outer->symbol_ == &callee) {
            return false;
        }
    }
    return depth < deepest_inlining && decoder().has_room_to_inline(code()) &&
           callee.function->parameter_count == call.arguments.size() &&
           callee.function->result_count == (call.result != nullptr ? 1 : 0);
}

void Lowering::inline_call(const Symbol& callee, CallOperands& call) {
    const events::Site site = code().site;
    Lowering body(routine_, callee, this);
    std::move(call.arguments.begin(), call.arguments.end(),
              body.storage_.begin() + callee.function->result_count);
    body.lower_body();
    if (call.result != nullptr) {
        *call.result = std::move(body.storage_.front());
    }
    code().site = site;
}

// The callee's frame starts where this one ends, and is free again once the result has been read.
std::uint32_t Lowering::pass_in_frame(CallOperands& call) {
    const std::uint32_t own_end = frame_end_;
    const std::uint32_t frame =
        reserve_frame(argument_room(call.result != nullptr ? call.result->bytes : 0), 1);
    if (call.result != nullptr) {
        call.result->in_frame = frame;
    }
    for (const Storage& argument : call.arguments) {
        spill(argument, reserve_frame(argument_room(argument.bytes), 1));
    }
    frame_end_ = own_end;
    return frame;
}

void Lowering::lower_call() {
    CallOperands call = call_operands();
    if (call.target->kind == ptx::Operand::Kind::reg) {
        decoder().expect_indirect_calls();
        const Value target = read(*call.target, ptx::Type::u64);
        code().frame = pass_in_frame(call);
        code().emit(call_handler(true), Role::call, {}, {target});
        return;
    }
    const Symbol* callee = decoder().linker().find(*symbol_.module, call.target->name);
    if (callee == nullptr) {
        const auto index = library_function_index(call.target->name, call.arguments.size());
        if (!index) {
            throw NotSupported{"the device function " + library_function_title(call.target->name)};
        }
        code().frame = pass_in_frame(call);
        code().emit(library_call_handler(), Role::effect, {}, {}).op.mode = *index;
    } else if (callee->function == nullptr || callee->is_kernel()) {
        throw NotSupported{};
    } else if (can_inline(*callee, call)) {
        inline_call(*callee, call);
    } else {
        code().frame = pass_in_frame(call);
        code().emit(call_handler(false), Role::call, {}, {}).op.immediate =
            decoder().routine_for(*callee);
    }
}

} // namespace warpglass::sim
