#include "platform/stage_adapters.h"

#include <format>

#include "models/core/simulation.h"
#include "models/protocol/command_links.h"

namespace rastersim {

input_adapter::input_adapter(stage_monitor& monitor, const char* name, const queue_spec& spec,
                             std::optional<op> opens_work)
    : message_queue(&monitor, monitor.basename(), name, spec),
      to_stage((name + std::string("_to_stage")).c_str()),
      monitor_(monitor),
      opens_work_(opens_work),
      tag_probe_(&monitor, name + std::string("_tag"), 16) {
    await_push();
    simulation::current().on(pushed_event_, [this] { deliver_messages(); });
}

void input_adapter::deliver_messages() {
    while (!empty()) {
        if (get_front_time() > kernel_time()) sc_core::wait(delay_until(get_front_time()));
        const ps start = kernel_time();
        const message front = pop(start);
        byte unused = 0;
        tlm::tlm_generic_payload payload;
        payload.set_write();
        payload.set_address(front.tag);
        payload.set_data_ptr(front.size == 0 ? &unused
                                             : reinterpret_cast<byte*>(const_cast<word*>(front.words)));
        payload.set_data_length(std::max<word>(front.size * sizeof(word), 1));
        payload.set_streaming_width(payload.get_data_length());

        tag_probe_.set(start, front.tag & 0xffff);
        if (on_delivery) on_delivery(static_cast<op>(front.tag));
        if (opens_work_ == static_cast<op>(front.tag)) monitor_.begin(stage_state::busy, start);
        monitor_.begin(stage_state::busy, start);
        sc_core::sc_time delay;
        to_stage->b_transport(payload, delay);
        if (!payload.is_response_ok()) {
            throw std::runtime_error(std::format("{}: {} for the message with tag {}", to_stage.name(),
                                                 payload.get_response_string(), front.tag));
        }
        if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
        monitor_.end(stage_state::busy, kernel_time());
    }
    await_push();
}

request_adapter::request_adapter(const sc_core::sc_module_name& name, stage_monitor& monitor,
                                 stage_state wait_state)
    : block(name, monitor.key(), frame_cut::by_time), monitor_(monitor), wait_state_(wait_state) {
    from_stage.bind(*this);
}

tlm::tlm_sync_enum request_adapter::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_REQ) monitor_.begin(wait_state_, kernel_clock().after(delay));
    return requests_.nb_transport_fw(payload, phase, delay);
}

void request_adapter::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    monitor_.begin(wait_state_, kernel_clock().after(delay));
    requests_.b_transport(payload, delay);
}

void request_adapter::run() {
    for (;;) {
        while (requests_.empty())
            suspend_for_user(requests_.get_arrival_event(), stage_state::starved, from_stage);
        const request_queue::request request = requests_.pop();
        stall_until(std::max(request.time, kernel_time()), stage_state::starved);
        const ps completion_time = std::max(serve(*request.payload), now());
        monitor_.end(wait_state_, request.is_blocking() ? completion_time : now());
        requests_.respond(request, now(), completion_time);
    }
}

ps output_adapter::serve(tlm::tlm_generic_payload& payload) {
    if (!validate_message(payload, rules_)) return now();
    std::vector<word> words(payload.get_data_length() / sizeof(word));
    std::copy_n(payload.get_data_ptr(), words.size() * sizeof(word), reinterpret_cast<byte*>(words.data()));
    const command sent{static_cast<op>(payload.get_address()), static_cast<word>(words.size()), words.data()};
    send(output, sent, get_queue_entries(sent));
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (closes_work_ == sent.code) monitor_.end(stage_state::busy, now());
    if (on_message) on_message(sent.code, now());
    return now();
}

ps memory_adapter::serve(tlm::tlm_generic_payload& payload) {
    const std::uint64_t address = payload.get_address();
    const word length = payload.get_data_length();
    payload.set_response_status(
        address > bytes_ || length > bytes_ - address           ? tlm::TLM_ADDRESS_ERROR_RESPONSE
        : length == 0 || payload.get_streaming_width() < length ? tlm::TLM_BURST_ERROR_RESPONSE
        : payload.get_byte_enable_ptr() != nullptr              ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
                                                                : tlm::TLM_OK_RESPONSE);
    if (!payload.is_response_ok()) return now();
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
        port.finish_all();
        port.flush();
        return now();
    }
    const access_hint hint = is_display_ ? access_hint::scan_out : access_hint::plain;
    return port.get_completion_time(payload.is_read()
                                        ? port.read(address, payload.get_data_ptr(), length, hint)
                                        : port.write(address, payload.get_data_ptr(), length));
}

unsigned memory_adapter::transport_dbg(tlm::tlm_generic_payload& payload) {
    return payload.get_extension<handshake>() != nullptr ? 0 : port.socket->transport_dbg(payload);
}

}  // namespace rastersim
