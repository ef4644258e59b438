package dev.lull.connectors.model;

/** Each kind of server that has its own transcript rules. */
enum StubProvider {
  OPENAI(ProviderType.OPENAI, "gpt-4o", false),
  MISTRAL(ProviderType.OPENAI, "mistral-large", false),
  DEEPSEEK(ProviderType.OPENAI, "deepseek-v4", true),
  OPENROUTER(ProviderType.OPENAI, "google/gemini-3-pro", true),
  GEMINI_COMPATIBLE(ProviderType.OPENAI, "gemini-3-pro", true),
  RESPONSES(ProviderType.OPENAI_RESPONSES, "gpt-5.6", true),
  ANTHROPIC(ProviderType.ANTHROPIC, "claude-opus-5-5", true),
  GEMINI(ProviderType.GEMINI, "gemini-3-pro", true),
  HTTP(ProviderType.HTTP, "bot", false);

  final ProviderType type;
  final String model;

  /** Whether each call comes with state that the server expects back. */
  final boolean hasState;

  StubProvider(ProviderType type, String model, boolean hasState) {
    this.type = type;
    this.model = model;
    this.hasState = hasState;
  }

  StrictModelStub createStub() {
    switch (type) {
      case OPENAI:
        return new StrictChatStub(this);
      case OPENAI_RESPONSES:
        return new StrictResponsesStub();
      case ANTHROPIC:
        return new StrictAnthropicStub();
      case GEMINI:
        return new StrictGeminiStub();
      default:
        return new StrictBotStub();
    }
  }
}
