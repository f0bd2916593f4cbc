//! Runs one of the core's requests through the component's typed methods, and gives the core's response.

use carryover_core::api::{self, Request, Response};
use carryover_core::conversation::RawAnswer;
use carryover_core::{Result, json};
use carryover_host::{Memory, call};

use crate::convert::{IntoCore, IntoWit};
use crate::wit::archives::{ExportFormat, ExportOptions, ImportOptions};
use crate::wit::calls::{CallOutcome, OpenedCall};
use crate::wit::directives::{NewDirective, ParallelCall};

fn wit<W>(value: impl IntoWit<W>) -> W {
    value.into_wit()
}

fn list<W>(values: Vec<impl IntoWit<W>>) -> Vec<W> {
    values.into_wit()
}

fn maybe<W>(value: Option<impl IntoWit<W>>) -> Option<W> {
    value.into_wit()
}

pub fn run(memory: &mut Memory, request: Request) -> Result<Response> {
    macro_rules! ask {
        ($($call:tt)*) => {
            match call!(memory, $($call)*).unwrap() {
                Ok(answer) => answer.into_core()?,
                Err(error) => return Err(error.into_core()?),
            }
        };
    }
    let one = |memory| api::OneMemory { memory };
    let forgotten = |forgotten| api::Forgotten { forgotten };

    Ok(match request {
        Request::BeginTurn(it) => {
            let options = maybe(it.options);
            let turn = call!(
                memory,
                call_begin_turn(&wit(it.scope), &json::to_string(&it.messages), options.as_ref())
            )
            .unwrap();
            let (messages, context) = (turn.messages.into_core()?, turn.context.into_core()?);
            Response::BeginTurn(api::BegunTurn { messages, context, turn_id: turn.turn_id })
        }
        Request::FinishTurn(it) => {
            call!(memory, call_finish_turn(&wit(it.scope), &it.turn_id, it.assistant_text.as_deref()))
                .unwrap();
            Response::FinishTurn(())
        }
        Request::OpenVendorCall(it) => {
            let (scope, options) = (wit(it.scope.unwrap()), maybe(it.options));
            let opened = call!(memory, call_open_call(&scope, &wit(it.call), options.as_ref())).unwrap();
            let OpenedCall { body, context, turn_id, fresh, .. } = opened;
            Response::OpenVendorCall(api::OpenedVendorCall {
                body,
                context: context.into_core()?,
                turn_id,
                fresh,
            })
        }
        Request::RepairVendorCall(it) => {
            let repair = memory.enter(|plugin, store, _| {
                plugin.carryover_memory_blocks().call_repair_call(store, &wit(it.call), &it.error)
            });
            Response::RepairVendorCall(repair.unwrap().into_core()?)
        }
        Request::CloseStep(it) => {
            let (answer, unedited) = match it.answer {
                Some(RawAnswer::Unedited(answer)) => (Some(*answer), true),
                answer => (answer, false),
            };
            let reply = if let Some(RawAnswer::Vendor(body)) = answer { Some(body) } else { None };
            let outcome = CallOutcome { reply, repaired: wit(it.repaired), unedited };
            let closed = call!(memory, call_close_call(&wit(it.scope.unwrap()), &it.turn_id, &outcome));
            Response::CloseStep(api::ClosedStep { finished: closed.unwrap(), next_key: None })
        }
        Request::Flush(()) => {
            call!(memory, call_flush()).unwrap();
            Response::Flush(())
        }
        Request::Recall(it) => Response::Recall(api::Recall {
            memories: ask!(call_recall(&wit(it.scope.clone()), &it.query.clone(), Some(&wit(it)))),
        }),
        Request::BuildContext(it) => Response::BuildContext(ask!(call_build_context(
            &list(it.recall.memories),
            it.token_budget,
            wit(it.output.unwrap())
        ))),
        Request::ContextFor(it) => {
            let (scope, messages) = (wit(it.scope.clone()), json::to_string(&it.messages));
            Response::ContextFor(ask!(call_context_for(&scope, &messages, Some(&wit(it)))))
        }
        Request::Explain(it) => {
            let (scope, messages) = (wit(it.scope.clone()), json::to_string(&it.messages));
            Response::Explain(ask!(call_explain(&scope, &messages, Some(&wit(it)))))
        }
        Request::List(it) => Response::List(ask!(call_list(&wit(it.scope.clone()), Some(&wit(it))))),
        Request::Get(it) => Response::Get(one(ask!(call_get(&wit(it.scope), &it.memory_id)))),
        Request::Withdraw(it) => Response::Withdraw(one(ask!(call_withdraw(&wit(it.scope), &it.memory_id)))),
        Request::Restore(it) => Response::Restore(one(ask!(call_restore(&wit(it.scope), &it.memory_id)))),
        Request::Remember(it) => Response::Remember(api::Remembered {
            memories: ask!(call_remember(
                &wit(it.scope),
                &list(it.memories.unwrap()),
                it.idempotency_key.as_deref()
            )),
        }),
        Request::Capture(it) => Response::Capture(ask!(call_capture(
            &wit(it.scope),
            &list(it.messages),
            it.idempotency_key.as_deref()
        ))),
        Request::Revise(it) => {
            let api::ReviseRequest { scope, memory_id, idempotency_key, .. } = it.clone();
            let memory = ask!(call_revise(&wit(scope), &memory_id, &wit(it), idempotency_key.as_deref()));
            Response::Revise(api::Revised { memory })
        }
        Request::ForgetSession(it) => {
            Response::ForgetSession(forgotten(ask!(call_forget_session(&wit(it.scope)))))
        }
        Request::Merge(it) => {
            let dry_run = it.dry_run.unwrap();
            let clusters = ask!(call_merge(&wit(it.scope), dry_run));
            Response::Merge(api::Merged { dry_run, clusters, cluster_count: None })
        }
        Request::Forget(it) => Response::Forget(forgotten(ask!(call_forget(&wit(it.scope), &it.memory_id)))),
        Request::ForgetAll(it) => Response::ForgetAll(forgotten(ask!(call_forget_all(&wit(it.scope))))),
        Request::ForgetUser(it) => {
            Response::ForgetUser(forgotten(ask!(call_forget_user(&it.user_id, it.tenant_id.as_deref()))))
        }
        Request::ForgetTenant(it) => {
            Response::ForgetTenant(forgotten(ask!(call_forget_tenant(&it.tenant_id))))
        }
        Request::AddDirective(api::AddDirectiveRequest {
            scope,
            kind,
            text,
            triggers,
            because,
            steps,
            hold,
        }) => {
            let (kind, steps, hold) = (wit(kind), steps.unwrap(), hold.unwrap());
            let new = NewDirective { kind, text, triggers, because, steps, hold };
            Response::AddDirective(api::AddedDirective {
                directive: ask!(call_add_directive(&wit(scope), &new)),
            })
        }
        Request::ListDirectives(it) => Response::ListDirectives(api::Directives {
            directives: ask!(call_list_directives(&wit(it.scope))),
        }),
        Request::RecallDirectives(it) => Response::RecallDirectives(ask!(call_recall_directives(&wit(it)))),
        Request::Advise(it) => {
            let parallel = it.batch.zip(it.place).map(|(batch, place)| ParallelCall { batch, place });
            Response::Advise(ask!(call_advise(&wit(it.recall), &it.texts.unwrap(), parallel.as_ref())))
        }
        Request::RunMemoryTool(it) => {
            let api::MemoryToolRequest { scope, name, input, .. } = it.clone();
            let result: String =
                ask!(call_run_tool(&wit(scope), &name, input.as_str().unwrap(), Some(&wit(it))));
            Response::RunMemoryTool(json::parse(&result)?)
        }
        Request::Export(it) => {
            let (include_sessions, include_history) =
                (it.include_sessions.unwrap(), it.include_history.unwrap());
            let (scope, options) = (wit(it.scope), ExportOptions { include_sessions, include_history });
            Response::Export(match wit(it.format.unwrap()) {
                ExportFormat::Json => api::Exported::Document(ask!(call_export(&scope, options))),
                format => api::Exported::Markdown(ask!(call_export_file(&scope, options, format))),
            })
        }
        Request::Import(it) => Response::Import(match json::parse::<api::ExportDocument>(it.data.get()) {
            Ok(document) => ask!(call_import(&wit(it.scope), &wit(document))),
            Err(_) => {
                let options = ImportOptions { from: wit(it.from), dry_run: it.dry_run };
                ask!(call_import_file(&wit(it.scope), &json::parse::<String>(it.data.get())?, Some(options)))
            }
        }),
        Request::StartSession(it) => Response::StartSession(ask!(call_start_session(&wit(it.scope)))),
        Request::AppendSession(it) => {
            Response::AppendSession(ask!(call_append_session(&wit(it.scope), &list(it.messages))))
        }
        Request::GetSession(it) => Response::GetSession(ask!(call_get_session(&wit(it.scope)))),
        Request::EndSession(it) => {
            Response::EndSession(ask!(call_end_session(&wit(it.scope), wit(it.archive.unwrap()))))
        }
        Request::EnqueueRemember(api::EnqueueRequest { scope, messages, idempotency_key, reason }) => {
            let job = ask!(call_enqueue_remember(
                &wit(scope),
                &list(messages),
                &idempotency_key,
                reason.as_deref()
            ));
            Response::EnqueueRemember(api::Enqueued { job })
        }
        Request::DrainJobs(it) => Response::DrainJobs(api::Jobs {
            jobs: ask!(call_drain_jobs(maybe(it.scope).as_ref(), it.max_jobs)),
        }),
        Request::ListJobs(it) => Response::ListJobs(api::Jobs { jobs: ask!(call_list_jobs(&wit(it.scope))) }),
        other => panic!("The component has no method for {other:?}"),
    })
}
