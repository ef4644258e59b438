package dev.lull.internal.config;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.TypeWrappedDeserializer;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.util.NameTransformer;
import dev.lull.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Derives a JSON Schema from the deserializers that Jackson builds for a class.
 *
 * <p>The schema has no references, unions or type lists, which some providers and local servers
 * reject. What would need them is left unconstrained, and Jackson checks it when it deserializes.
 */
final class SchemaGenerator {
  /** Without references, classes that refer to each other expand exponentially. */
  private static final int MAX_PROPERTIES = 1000;

  private static final int MAX_DEPTH = 10;

  private final DeserializationConfig config;
  private final DeserializationContext context;
  private final Set<JavaType> enclosingTypes = new HashSet<>();
  private int propertyCount;

  private SchemaGenerator(ObjectMapper mapper) {
    this.config = mapper.getDeserializationConfig();
    this.context =
        ((DefaultDeserializationContext) mapper.getDeserializationContext())
            .createDummyInstance(config);
  }

  /** Returns the schema of the values that {@code mapper} deserializes to {@code type}. */
  static ObjectNode generateSchema(ObjectMapper mapper, Class<?> type) throws JsonMappingException {
    return new SchemaGenerator(mapper).describeType(mapper.constructType(type));
  }

  private ObjectNode describeType(JavaType type) throws JsonMappingException {
    return describeType(type, context.findRootValueDeserializer(type));
  }

  private ObjectNode describeType(JavaType type, JsonDeserializer<?> deserializer)
      throws JsonMappingException {
    LogicalType logicalType = deserializer.logicalType();
    if (deserializer instanceof TypeWrappedDeserializer) {
      return Json.object();
    }
    if (deserializer instanceof BeanDeserializerBase) {
      return describeBean(type, (BeanDeserializerBase) deserializer);
    }
    if (type.isReferenceType() && type.hasGenericTypes()) {
      return describeContent(type);
    }
    if (logicalType == LogicalType.Map || type.hasRawClass(ObjectNode.class)) {
      return describeMap(type);
    }
    if (logicalType == LogicalType.Collection
        || logicalType == LogicalType.Array
        || type.hasRawClass(ArrayNode.class)) {
      return describeArray(type);
    }
    return ScalarSchemas.describeScalar(type.getRawClass(), logicalType);
  }

  /** Describes the {@code type} from which a creator makes {@code enclosingType}. */
  private ObjectNode describeDelegate(JavaType enclosingType, JavaType type)
      throws JsonMappingException {
    if (!enterType(enclosingType)) {
      return Json.object();
    }
    ObjectNode schema = describeType(type);
    enclosingTypes.remove(enclosingType);
    return schema;
  }

  private boolean enterType(JavaType type) {
    return propertyCount < MAX_PROPERTIES
        && enclosingTypes.size() < MAX_DEPTH
        && enclosingTypes.add(type);
  }

  private ObjectNode describeContent(JavaType type) throws JsonMappingException {
    JavaType contentType = type.getContentType();
    if (contentType == null || contentType.getValueHandler() != null) {
      return Json.object();
    }
    return describeType(contentType);
  }

  private ObjectNode describeArray(JavaType type) throws JsonMappingException {
    return Json.object().put("type", "array").set("items", describeContent(type));
  }

  private ObjectNode describeMap(JavaType type) throws JsonMappingException {
    ObjectNode schema = Json.object().put("type", "object");
    ObjectNode values = describeContent(type);
    return values.isEmpty() ? schema : schema.set("additionalProperties", values);
  }

  private ObjectNode describeBean(JavaType type, BeanDeserializerBase deserializer)
      throws JsonMappingException {
    ValueInstantiator instantiator = deserializer.getValueInstantiator();
    if (instantiator.canCreateUsingDelegate()) {
      return describeDelegate(type, instantiator.getDelegateType(config));
    }
    if (instantiator.canCreateUsingArrayDelegate()) {
      return describeDelegate(type, instantiator.getArrayDelegateType(config));
    }
    if (!instantiator.canCreateUsingDefault() && !instantiator.canCreateFromObjectWith()) {
      return ScalarSchemas.describeScalarCreator(instantiator);
    }
    ObjectNode schema = Json.object().put("type", "object");
    if (!enterType(type)) {
      return schema.put("description", "A nested " + type.getRawClass().getSimpleName());
    }
    schema.putObject("properties");
    boolean isClosed = addProperties(schema, deserializer, NameTransformer.NOP);
    enclosingTypes.remove(type);
    // Jackson would drop a misspelled argument, and the tool would act without it.
    return isClosed ? schema.put("additionalProperties", false) : schema;
  }

  /** Returns false if the bean also accepts properties that are not listed. */
  private boolean addProperties(
      ObjectNode schema, BeanDeserializerBase deserializer, NameTransformer names)
      throws JsonMappingException {
    BeanDescription bean = config.introspect(deserializer.getValueType());
    for (SettableBeanProperty property : listProperties(bean, deserializer)) {
      propertyCount++;
      String name = names.transform(property.getName());
      schema.with("properties").set(name, describeProperty(property));
      if (property.isRequired() || property.getType().isPrimitive()) {
        schema.withArray("required").add(name);
      }
    }
    boolean isClosed = bean.findAnySetterAccessor() == null;
    for (BeanPropertyDefinition property : bean.findProperties()) {
      NameTransformer unwrapper =
          config
              .getAnnotationIntrospector()
              .findUnwrappingNameTransformer(property.getPrimaryMember());
      if (unwrapper != null) {
        JsonDeserializer<?> unwrapped =
            context.findRootValueDeserializer(property.getPrimaryType());
        isClosed &=
            unwrapped instanceof BeanDeserializerBase
                && addProperties(
                    schema,
                    (BeanDeserializerBase) unwrapped,
                    NameTransformer.chainedTransformer(names, unwrapper));
      }
    }
    return isClosed;
  }

  /** Returns the properties in declaration order. The deserializer has them in hash order. */
  private static List<SettableBeanProperty> listProperties(
      BeanDescription bean, BeanDeserializerBase deserializer) {
    List<String> declaredNames =
        bean.findProperties().stream()
            .map(BeanPropertyDefinition::getName)
            .collect(Collectors.toList());
    List<SettableBeanProperty> properties = new ArrayList<>();
    deserializer.properties().forEachRemaining(properties::add);
    properties.removeIf(SettableBeanProperty::isIgnorable);
    properties.sort(Comparator.comparing(property -> declaredNames.indexOf(property.getName())));
    return properties;
  }

  private ObjectNode describeProperty(SettableBeanProperty property) throws JsonMappingException {
    ObjectNode schema =
        property.hasValueTypeDeserializer()
            ? Json.object()
            : describeType(property.getType(), property.getValueDeserializer());
    JsonFormat.Value format = property.findPropertyFormat(config, property.getType().getRawClass());
    if (format.hasPattern()) {
      ObjectNode formatted = schema.has("items") ? schema.with("items") : schema;
      formatted.put("description", "In the format " + format.getPattern()).remove("format");
    }
    String description = property.getMetadata().getDescription();
    if (description != null) {
      JsonNode hint = schema.get("description");
      schema.put("description", hint == null ? description : description + "\n" + hint.asText());
    }
    return schema;
  }
}
