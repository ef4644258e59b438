package dev.lull.internal.storage;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.lull.internal.util.ExactDecimalJsonParser;
import dev.lull.internal.util.ObjectMappers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Converts one record class to and from JSON. Its field names are the storage format. */
final class DocumentCodec<R> {
  private static final ObjectMapper MAPPER =
      ObjectMappers.createRecordBuilder()
          .disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS)
          .disable(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
          .serializationInclusion(JsonInclude.Include.NON_NULL)
          .build();

  private final ObjectReader reader;
  private final ObjectWriter writer;

  DocumentCodec(Class<R> type) {
    this.reader = MAPPER.readerFor(type);
    this.writer = MAPPER.writerFor(type);
  }

  String encode(R record) {
    try {
      // Jackson's byte writer escapes surrogates, so an unpaired one is stored without loss.
      return new String(writer.writeValueAsBytes(record), StandardCharsets.UTF_8);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  R decode(String document) {
    try (JsonParser parser = new ExactDecimalJsonParser(reader.createParser(document))) {
      return reader.readValue(parser);
    } catch (JsonProcessingException e) {
      e.clearLocation(); // The location quotes the document, and user text must not be logged.
      throw new UncheckedIOException(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
