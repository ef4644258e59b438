package com.example.helpdesk;

import dev.lull.spi.ToolException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** An in-memory replacement for a shop's order service. */
@Component
class Orders {
  private static final Map<String, String> CUSTOMERS_BY_ORDER = Map.of("A1", "cleo", "A2", "dan");

  private final Map<String, BigDecimal> refundsByOrder = new ConcurrentHashMap<>();

  /** Throws a {@link ToolException} before any change, so that the call is {@code FAILED}. */
  String refund(Refund refund) {
    if (!refund.customer.equals(CUSTOMERS_BY_ORDER.get(refund.order))) {
      throw new ToolException("The customer has no order " + refund.order);
    }
    refundsByOrder.merge(refund.order, refund.amount, BigDecimal::add);
    return "Refunded " + refund.amount + " for " + refund.order;
  }

  Map<String, BigDecimal> getRefundsByOrder() {
    return Map.copyOf(refundsByOrder);
  }
}
