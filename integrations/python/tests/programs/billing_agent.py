"""A scripted pydantic-ai agent that charges a customer, and prints what its model was told.

Usage: billing_agent.py FOLDER WHEN, where WHEN is the moment to be killed: during, after or never.
"""

import os
import signal
import sys
from pathlib import Path

from honestcode.guards import EffectStore
from honestcode.integrations.pydantic_ai import ChargePolicy, EffectGuardCapability
from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage, ModelResponse, RetryPromptPart, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

folder = Path(sys.argv[1])


def die_if(moment: str) -> None:
    if sys.argv[2] == moment:
        os.kill(os.getpid(), signal.SIGKILL)


def model(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
    last = messages[-1].parts[-1]
    if isinstance(last, (ToolReturnPart, RetryPromptPart)):
        die_if("after")
        return ModelResponse(parts=[TextPart(str(last.content))])
    return ModelResponse(parts=[ToolCallPart("charge", '{"customer": "cus_123", "cents": 4200}')])


def charge(customer: str, cents: int) -> str:
    with (folder / "charges").open("a") as charges:
        print(customer, cents, file=charges)
    die_if("during")
    return "receipt 77"


guard = EffectGuardCapability(EffectStore(folder / "effects.db"), "order-1", ChargePolicy(approve_irreversible=True))
print(Agent(FunctionModel(model), tools=[charge], capabilities=[guard]).run_sync("Bill the customer.").output)
